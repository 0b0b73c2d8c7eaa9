"""GPU = reference, on every field after every phase."""

import collections
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import ferment
from ferment.core.simulation.edits import Resize
from ferment.geometry.grid import Size
from ferment.geometry.topology import Topology
from ferment.models.revolution.fields import EVENT_COUNTS
from ferment.models.revolution.parameters import RevolutionParameters
from ferment.models.revolution.terms import FULL, PHASES
from ferment.study.verify import check_start, check_steps
from tests.support import ROOT, checksum, edit_file, spec

EVENTS = [statistic.name for statistic in EVENT_COUNTS]

BUSY = {"white_density": 0.15, "neutral_density": 0.03, "cluster_density": 0.02, "rebuild_chance": 0.3, "legitimacy": 4}


# None is a power of two in quads, for which llvmpipe would compile every shader again. 47 fills whole bit rows.
SIDES = [20, 21, 22, 33, 46, 47, 67]


def random_parameters(random):
    """Some at their defaults, where the most happens, and the rest anywhere up to their limits."""
    values = {}
    for name, setting in RevolutionParameters.settings().items():
        anywhere = random.uniform(setting.least, setting.most)
        options = [setting.default, setting.least, setting.most, setting.type(anywhere)]
        values[name] = options[random.choice(4, p=[0.5, 0.14, 0.14, 0.22])]
    return values


def scramble(world, random):
    simulation = world._simulation
    shape = simulation.grid.shape
    kind = random.choice(4, shape, p=random.dirichlet([4, 1, 3, 1])).astype(np.uint8)
    for _ in range(kind.size // 60):
        x, y = random.integers(-1, simulation.grid.size)
        kind[max(y, 0) : y + random.integers(3, 6), max(x, 0) : x + random.integers(3, 6)] = 1
    limits = {"timer": 255, "energy": 255, "siege": 63, "alert": 63, "spent": 1, "idle": 255}
    fields = {"kind": kind, "events": random.integers(0, 512, shape).astype(np.uint16)}
    for name, most in limits.items():
        values = np.choose(random.integers(0, 3, shape), [0, most, random.integers(0, most + 1, shape)])
        fields[name] = (values * (kind == (2 if name == "idle" else 1))).astype(np.uint8)
    simulation.writer.write(0, 0, fields)
    simulation.writer.set_values(
        {**simulation.reader.values(), "stress": int(random.choice([0, FULL, random.integers(FULL)]))}
    )


def test_random_states_and_parameters(generic_shaders_only):
    seen = collections.Counter()
    for seed in range(60):
        random = np.random.default_rng(seed)
        size = tuple(int(side) for side in random.choice(SIDES, 2))
        options = {"size": size, "topology": ["torus", "torus", "plane"][seed % 3], "seed": int(random.integers(2**63))}
        options |= random_parameters(random)
        with ferment.revolution(**options) as world:
            assert check_start(spec("revolution", **options), world._simulation.shaders) is None, seed
            scramble(world, random)
            assert ferment.verify(world, 2) is None, seed
            world.step()
            seen.update(name for name in EVENTS if world.stats()[name])
    assert all(seen[name] >= 5 for name in EVENTS), seen


@pytest.mark.parametrize(("size", "topology"), [((66, 50), "torus"), ((61, 47), "plane")])
@pytest.mark.parametrize("steps", [160, pytest.param(500, marks=pytest.mark.slow)])  # 160 bring every event
def test_whole_runs(size, topology, steps):
    options = {"size": size, "topology": topology, "seed": 2, "cluster_density": 0.004, "max_fear": 20}
    gpu, reference = (ferment.revolution(engine=engine, **options) for engine in ("gpu", "reference"))
    totals = collections.Counter()
    for _ in range(steps):
        for world in (gpu, reference):
            world.step()
        assert gpu.stats() == reference.stats()
        assert state_checksum(gpu) == state_checksum(reference)
        totals.update({name: gpu.stats()[name] for name in EVENTS})
    assert all(totals[name] > 0 for name in EVENTS), totals


def test_a_large_grid_in_bands_with_tied_priorities_and_wide_products(on_device):
    # So many claims and elections that some 16-bit priorities tie, and so many casualties that products pass 2^32.
    on_device(draw_texels=30_000)
    options = {
        **BUSY,
        "white_density": 0.4,
        "cluster_density": 0.06,
        "reaction": 0,
        "tension_gain": 1.3,
        "collapse_ring": 2,
    }
    with ferment.revolution(size=(701, 530), seed=1, **options) as world:
        assert ferment.verify(world, 2) is None
        world.step()
        assert 0 < world.stats()["tension"] < 1
        assert world.stats()["suppressed"] * 1.3 * 2**30 > 2**40


FAULTS = {
    "survey": ("abs(dy) <= fear_radius", "abs(dy) < fear_radius"),
    "white_movement": ("IDLE, 1)", "IDLE, 2)"),
    "legitimacy": ("< 2 ?", "< 9 ?"),
    "red_movement": ("-strike_cost", "0"),
    "white_attacks": ("SIEGE, 1)", "SIEGE, 2)"),
    "collapse": ("set(partner, ENERGY, 0)", "partner"),
    "reforming": ("won(p) ? EMPTY", "false ? EMPTY"),
    "counter_attack": ("SPENT, 1", "SPENT, 0"),
    "radicalization": ("? WHITE : NEUTRAL", "? NEUTRAL : WHITE"),
    "rebuilding": ("-rebuild_cost", "0"),
    "conversion": ("? RED : WHITE", "? WHITE : RED"),
    "metrics": ("follow(stress(), tension)", "tension"),
    "commit": ("red == 0u ?", "red > 0u ?"),
}


@pytest.mark.parametrize("phase", PHASES)
def test_breaking_a_phase_is_caught_and_named(phase, tmp_path):
    name = "red_movement_suppress" if phase == "red_movement" else phase
    (folder := tmp_path / "revolution/phases").mkdir(parents=True)
    edit_file(Path(shutil.copy(ROOT / f"shaders/revolution/phases/{name}.frag", folder)), *FAULTS[phase])
    with ferment.revolution(size=(46, 38), seed=1, shaders=tmp_path, max_fear=4, **BUSY) as world:
        difference = ferment.verify(world, 40)
    # Stress is published, and so compared, at the commit.
    assert (
        (difference.phase, difference.field) == ("commit", "stress")
        if phase == "metrics"
        else difference.phase == phase
    )
    assert bool(re.search(r"cell \(\d+, \d+\)", str(difference))) == (phase not in ("metrics", "commit"))


def test_painting_resizing_and_a_dropped_step():
    worlds = [ferment.revolution(size=(33, 26), seed=1, engine=engine, **BUSY) for engine in ("gpu", "reference")]
    for world in worlds:
        world.step(5)
        for _ in range(12):
            world._simulation.advance_phase()
        world.paint(30, 23, np.arange(35).reshape(5, 7) % 4)
        world.set(legitimacy=9, sight=2)
        assert world.generation == 5
        world._simulation.apply(Resize(Size(28, 35), Topology.PLANE))
    assert worlds[0].stats() == worlds[1].stats()
    assert state_checksum(worlds[0]) == state_checksum(worlds[1])
    assert not any(check_steps(worlds[0]._simulation, 3))


def state_checksum(world):
    simulation = world._simulation
    fields = simulation.reader.stored(simulation.grid)
    values = [simulation.reader.values()[name] for name in ("stress", "tension", "outcome", "outcome_step")]
    return checksum(*(fields[name] for name in sorted(fields)), np.array(values, "<u8"))


# Seeds must give these worlds in every release.
PINNED = [
    ({"size": (66, 50), "seed": 1}, 0, "b9bba3fdeaab7497"),
    ({"size": (66, 50), "seed": 1}, 120, "caa5b74d00945112"),
    ({"size": (41, 37), "seed": 2**64 - 1, "topology": "plane", **BUSY}, 60, "9e8df8d270bcd588"),
]


@pytest.mark.parametrize(("options", "steps", "expected"), PINNED)
def test_pinned_checksums(engine, options, steps, expected):
    with ferment.revolution(engine=engine, **options) as world:
        world.step(steps)
        assert state_checksum(world) == expected
