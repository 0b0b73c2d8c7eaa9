"""Each built-in pattern does what its own comment says."""

import re

import numpy as np
import pytest

import ferment
from ferment.formats.library import built_in, describe
from tests.support import cli

SPECIAL = ("not-gate", "replicator", "wireworld", "langtons-loops")  # the last two are in test_tables.py


@pytest.fixture(scope="module")
def listing():
    return cli("list").out


def live(world):
    return {(world.bounds.x + int(x), world.bounds.y + int(y)) for y, x in np.argwhere(world.cells())}


@pytest.mark.parametrize("name", [name for name in built_in("patterns") if name not in SPECIAL])
def test_the_claim(name, listing):
    claim = describe(built_in("patterns")[name])
    assert claim in listing
    with ferment.load(name) as world:
        if match := re.match(r"Methuselah: (\d+) cells at generation (\d+)", claim):
            world.step(int(match[2]) - 1)
            assert world.stats()["population"] != int(match[1])
            world.step()
            assert world.stats()["population"] == int(match[1])
        elif match := re.match(r"Gun that fires a glider every (\d+)", claim):
            world.step(int(match[1]))
            before = world.stats()["population"]
            for shots in range(1, 4):
                world.step(int(match[1]))
                assert world.stats()["population"] == before + 5 * shots
        else:
            kind, *numbers = re.match(
                r"(\D+?)(?: of period (\d+)(?:, moving \((.+?), (.+?)\))?|:| of| that)", claim
            ).groups()
            found = ferment.identify(world, 200)
            expected = [int(number or default) for number, default in zip(numbers, (1, 0, 0), strict=True)]
            assert [found[key] for key in ("kind", "period", "dx", "dy")] == [kind.lower(), *expected]


def test_the_replicator():
    world = ferment.load("replicator")
    start = live(world)
    world.step(12)
    assert live(world) == {(x + d, y + d) for x, y in start for d in (-2, 2)}


def test_the_not_gate():
    gate, gun = ferment.load("not-gate"), ferment.load("gosper-gun")
    for world in (gate, gun):
        world.step(420)
    passed = {(x, y - int(np.argmax(ferment.load("not-gate").cells()[:, 24]))) for x, y in live(gate)}
    assert passed < live(gun)
    gliders = np.array(sorted(live(gun), key=lambda cell: -cell[1])[:30]).reshape(6, 5, 2).tolist()  # oldest first
    assert "".join(str(int(all(tuple(cell) in passed for cell in glider))) for glider in gliders) == "010011"
    assert len(live(gun) - passed) == 15
