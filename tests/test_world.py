"""The public interface."""

import copy
import pickle

import numpy as np
import pytest

import ferment
from ferment.util import memory
from tests.support import GLIDER, python, whole_state


def test_importing_opens_no_context_and_loads_nothing_heavy():
    code = (
        "import sys, ferment.gl.context as c; from ferment import *; assert c._context is None;"
        "assert not {'imgui_bundle', 'glfw', 'dask', 'matplotlib'} & set(sys.modules)"
    )
    assert python("-c", code).returncode == 0


def test_stats(engine):
    with ferment.life("highlife", cells=GLIDER, size=(10, 5), seed=9, engine=engine) as world:
        world.step(4)
        expected = {"model": "life", "generation": 4, "width": 10, "height": 5, "seed": 9, "population": 5}
        assert world.stats() == {
            **expected,
            "density": 0.1,
            "entropy": pytest.approx(-0.1 * np.log2(0.1) - 0.9 * np.log2(0.9)),
            "rule": "B36/S23",
        }
        assert world.bounds == (0, 0, 10, 5)


def test_a_drawn_seed_is_reported_and_gives_the_same_soup():
    first = ferment.life(size=300)
    assert first.stats()["density"] == pytest.approx(0.37, abs=0.01)
    assert np.array_equal(ferment.life(size=300, seed=first.stats()["seed"]).cells(), first.cells())
    assert not np.array_equal(ferment.life(size=300).cells(), first.cells())


def test_regions_wrap_on_a_torus_and_are_refused_off_a_plane(engine):
    torus, plane = (ferment.life(cells=GLIDER, topology=t, engine=engine) for t in ("torus", "plane"))
    assert np.array_equal(torus.cells(region=(-3, 3, 6, 3)), np.tile(GLIDER, 2))
    for action in (lambda: plane.cells(region=(1, 0, 3, 3)), lambda: plane.paint(-1, 0, [[1, 1]])):
        with pytest.raises(ferment.FermentError, match="outside this 3x3 plane"):
            action()
    assert np.array_equal(plane.cells(), GLIDER)


def test_the_world_shares_no_array_with_its_user(engine):
    cells = GLIDER.copy()
    world = ferment.life(cells=cells, engine=engine)
    cells[:] = world.cells()[:] = 0
    assert np.array_equal(world.cells(), GLIDER)


def test_set_is_all_or_nothing():
    world = ferment.life(size=8)
    for wrong in ({"density": 0.5}, {"seed": 1}, {"colour": 3}):
        with pytest.raises(ferment.FermentError):
            world.set(rule="B1/S456", **wrong)
    assert dict(world.parameters) == {"rule": "B3/S23", "density": 0.37}
    with pytest.raises(TypeError):
        world.parameters["rule"] = "B1/S"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": 0}, "size must be at least 1"),
        ({"size": (4, 2.5)}, "whole number"),
        ({"size": "big"}, "not a size"),
        ({"density": 1.5}, "density must be a number from 0 to 1"),
        ({"density": float("nan")}, "from 0 to 1"),
        ({"densty": 0.5}, 'Did you mean "density"'),
        ({"seed": -1}, "from 0 to 18446744073709551615"),
        ({"seed": 2**64}, "from 0 to"),
        ({"topology": "tours"}, 'Did you mean "torus"'),
        ({"engine": "cpu"}, "unknown engine"),
        ({"rule": 23}, "rule must be text"),
        ({"cells": [[0, 2]]}, r"cells\[0, 1\] is 2"),
        ({"cells": [[0.5]]}, "is 0.5"),
        ({"cells": [[256]]}, "is 256"),
        ({"cells": [1, 0]}, "2-D"),
        ({"cells": [[1], [0, 1]]}, "rectangular"),
        ({"cells": GLIDER, "size": 2}, "does not fit"),
        ({"cells": GLIDER, "density": 0.5}, "random start"),
        ({"size": (10**7, 8)}, r"limit is \d+x\d+"),
        ({"size": 10**6, "engine": "reference"}, "GiB of memory"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(ferment.FermentError, match=message):
        ferment.life(**options)


def test_a_grid_too_large_for_the_memory_is_refused(monkeypatch):
    monkeypatch.setattr(memory, "free_memory", lambda: 100 << 20)
    with pytest.raises(ferment.FermentError, match="and 100 MiB is free"):
        ferment.life(size=4096, engine="reference")


def test_a_closed_world_says_so():
    with ferment.life(size=8) as world:
        pass
    world.close()
    with pytest.raises(ferment.FermentError, match="closed"):
        world.step()


def through_pickle(world):
    return pickle.loads(pickle.dumps(world))


@pytest.mark.parametrize("duplicate", [ferment.World.copy, copy.copy, copy.deepcopy, through_pickle])
@pytest.mark.parametrize(("source", "size"), [("revolution", (23, 21)), ("gosper-gun", None)])
def test_a_copy_is_a_world_of_its_own(duplicate, source, size, engine):
    world = ferment.load(source, size=size, seed=1, engine=engine)
    world.step(5)
    before, twin = whole_state(world), duplicate(world)
    twin.step(7)
    assert whole_state(world) == before
    world.step(7)
    expected = whole_state(world)
    world.close()
    assert whole_state(twin) == expected
    assert (twin._simulation.reader.colouring is not None) == (engine == "gpu")
    assert duplicate is ferment.World.copy or "closed" in repr(duplicate(world))


def test_masked_places_are_left_alone(engine):
    world = ferment.life(cells=np.ones((2, 3)), engine=engine)
    world.paint(2, 0, np.ma.masked_equal([[0, 9], [9, 0]], 9))
    assert world.cells().tolist() == [[1, 1, 0], [0, 1, 1]]
    assert ferment.life(cells=np.ma.masked_invalid([[1, np.nan]]), engine=engine).cells().tolist() == [[1, 0]]


def test_sizes_and_regions_may_be_arrays():
    world = ferment.life(size=np.array([64, 32]))
    assert (world.bounds, world.cells(np.array([1, 1, 3, 2])).shape) == ((0, 0, 64, 32), (2, 3))


def test_a_fraction_that_rounding_changes_by_a_tenth_is_reported():
    with pytest.warns(ferment.FermentWarning, match="density 7e-06 acts as 0,"):
        ferment.life(size=8, density=0.000007)
    world = ferment.revolution(size=20, stress_rate=0.0001, engine="reference")
    with pytest.warns(ferment.FermentWarning, match="rebuild_chance 2e-05 acts as 1.53e-05"):
        world.set(rebuild_chance=0.00002)
    world.set(sight=2)  # and not again


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [("glider", {"rule": 3}, "rule must be text"), ("\ud83d.rle", {}, "not a file name"), (3, {}, "not a file name")],
)
def test_bad_arguments_to_load(source, options, message):
    with pytest.raises(ferment.FermentError, match=message):
        ferment.load(source, **options)
