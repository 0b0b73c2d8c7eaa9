import copy
from functools import reduce

import numpy as np
import pytest

import ferment
from ferment.geometry.grid import Box
from ferment.gl.shaders import Shaders
from ferment.study.batch import forming, groups
from ferment.util.work import finish
from tests.models.life.families import FAMILIES, random_rule
from tests.support import GLIDER, edit_file, whole_state

NEAREST = ["B3/S23", "B013/S23", "AntiLife", "B2/S34H", "B13/S012V", "tlife", "B02a/S1e", "/2/3", "2-a/2a3/5"]


def assert_each_is_as_alone(worlds, alone):
    cells, stats, bounds = worlds.cells(), worlds.stats(), worlds.bounds
    assert len(worlds) == len(alone) == len(cells)
    assert bounds == reduce(Box.union, (world.bounds for world in alone))
    for index, world in enumerate(alone):
        assert {name: column[index] for name, column in stats.items()} == world.stats()
        assert np.array_equal(cells[index], world.cells(bounds)), world.parameters


@pytest.mark.parametrize("topology", ["torus", "plane", "open"])
@pytest.mark.parametrize("size", [(1, 1), (3, 2), (33, 31), (32, 66), (70, 5), (48, 32)])
def test_every_world_equals_the_reference_alone(topology, size):
    random = np.random.default_rng([len(topology), *size])
    rules = [*NEAREST, "23/3/256", *(random_rule(family, random) for family in FAMILIES[:5])]
    densities = [random.choice([0.1, 0.37, 0.6]) for _ in rules]
    options = {"size": size, "topology": topology}
    worlds = ferment.batch("life", seed=range(len(rules)), rule=rules, density=densities, **options)
    alone = [
        ferment.life(rule, seed=seed, density=densities[seed], engine="reference", **options)
        for seed, rule in enumerate(rules)
    ]
    for steps in (0, 1, 2, 35):
        worlds.step(steps)
        for world in alone:
            world.step(steps)
        assert_each_is_as_alone(worlds, alone)


def test_worlds_of_range_one_share_each_draw(monkeypatch):
    worlds = ferment.batch(size=(40, 37), seed=range(90), rule=NEAREST * 10)
    drawn = []
    draw = Shaders.draw
    monkeypatch.setattr(Shaders, "draw", lambda self, name, *rest: (drawn.append(name), draw(self, name, *rest)))
    worlds.step(7)
    assert drawn == ["life/batch/step.frag"] * 2


def test_several_atlases_bands_and_worlds_that_run_in_turn(monkeypatch, on_device):
    monkeypatch.setattr(forming, "MAX_WORLDS", 2)
    on_device(draw_texels=16)
    rules = ["Life", "Bugs", "Seeds", "/2/3", "HighLife", "Life"]
    seeds = [1, 2, 3, 2**64 - 1, 5, 6]
    worlds = ferment.batch(size=(97, 67), seed=seeds, rule=rules)
    alone = [
        ferment.life(rule, size=(97, 67), seed=seed, engine="reference")
        for rule, seed in zip(rules, seeds, strict=True)
    ]
    for each in (worlds, *alone):
        each.step(3)
    assert_each_is_as_alone(worlds, alone)
    assert worlds.stats()["seed"].tolist() == seeds
    assert np.array_equal(worlds.cells((90, -3, 20, 9))[2], alone[2].cells((90, -3, 20, 9)))
    assert worlds.identify(4)["activity"].tolist() == [ferment.identify(world, 4)["activity"] for world in alone]


@pytest.mark.parametrize("topology", ["torus", "open"])
def test_an_atlas_takes_copies_of_running_worlds_and_gives_them_back(topology, engine):
    alone = [ferment.life(size=(33, 9), seed=seed, topology=topology, engine=engine) for seed in (1, 2)]
    alone[1].step(3)
    simulations = [world._simulation for world in alone]
    assert all(map(groups.AtlasGroup.supports, simulations))
    group = groups.AtlasGroup.of(simulations)
    finish(group.stepping(5))
    for number, world in enumerate(alone):
        world.step(5)
        assert whole_state(ferment.World(group.copy_of(number, "reference"))) == whole_state(world)
    for other in (ferment.life("Bugs", size=16, engine="reference"), ferment.revolution(size=20, engine="reference")):
        assert not groups.AtlasGroup.supports(other._simulation)


def test_many_open_worlds_keep_their_gliders():
    """So many tiles take the shortest rounds."""
    turns = [np.rot90(GLIDER, turn % 4) for turn in range(400)]
    worlds = ferment.batch(cells=turns, topology="open")
    worlds.step(160)
    assert worlds.bounds == (-40, -40, 83, 83)
    cells = worlds.cells()
    for index in (0, 1, 2, 399):
        x, y = [(80, 80), (80, 0), (0, 0), (0, 80)][index % 4]
        assert np.array_equal(cells[index, y : y + 3, x : x + 3], turns[index])
    assert set(worlds.stats()["population"]) == {5}


@pytest.mark.parametrize(
    ("source", "shared", "varied"),
    [
        ("revolution", {"size": (20, 22)}, {"seed": [1, 2], "white_density": np.array([0.1, 0.3])}),
        ("forest-fire", {"size": (19, 9), "seed": 4}, {"growth": (0.01, 0.1)}),
        ("life", {"size": (19, 9), "engine": "reference"}, {"seed": [1, 2]}),
        ("r-pentomino", {"seed": 1}, {"rule": ["Life", "HighLife"]}),
        ("glider", {"seed": 1, "size": (7, 9)}, {}),
    ],
)
def test_any_source(source, shared, varied):
    count = max(map(len, varied.values()), default=1)
    worlds = ferment.batch(source, **shared, **varied)
    alone = [
        ferment.load(source, **shared, **{name: values[n] for name, values in varied.items()}) for n in range(count)
    ]
    for each in (worlds, *alone):
        each.step(5)
    assert_each_is_as_alone(worlds, alone)
    taken = worlds.world(-1)
    for world in (taken, alone[-1]):
        world.step(3)
    assert whole_state(taken) == whole_state(alone[-1])
    assert set(worlds.stats()["generation"]) == {5}


def test_events_land_and_a_snapshot_keeps_its_generation(tmp_path):
    story = tmp_path / "story.yaml"
    story.write_text("model: life\nsize: 21x19\nevents: [{step: 2, set: {rule: Seeds}}]\n")
    with ferment.life("B013/S23", size=(35, 9), seed=1, topology="open") as world:
        world.step(3)
        world.save(tmp_path / "odd.ferment")
    for source in (story, tmp_path / "odd.ferment"):
        worlds = ferment.batch(source, seed=[1, 2])
        alone = [ferment.load(source, seed=seed, engine="reference") for seed in (1, 2)]
        for each in (worlds, *alone):
            each.step(5)
        assert_each_is_as_alone(worlds, alone)


def test_given_cells():
    cells = np.random.default_rng(1).integers(0, 3, (3, 11, 13))
    for worlds, make in (
        (
            ferment.batch(cells=cells, rule="/2/3", size=17, seed=1),
            lambda each: ferment.life("/2/3", cells=each, size=17, seed=1),
        ),
        (
            ferment.batch("revolution", cells=cells, size=20, seed=1),
            lambda each: ferment.revolution(cells=each, size=20, seed=1),
        ),
    ):
        alone = [make(each) for each in cells]
        for each in (worlds, *alone):
            each.step(2)
        assert_each_is_as_alone(worlds, alone)


def test_unseeded_worlds_differ():
    assert len(set(ferment.batch(size=8, rule=["Life"] * 3).stats()["seed"])) == 3


def test_an_edited_step_shader_runs_the_worlds(shader_copies):
    edit_file(shader_copies / "life/step.frag", "return next;", "return alive;")
    worlds = ferment.batch(size=(19, 9), seed=[1, 2], shaders=shader_copies)
    before = worlds.cells()
    worlds.step()
    assert np.array_equal(worlds.cells(), before)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seed": [1, 2], "rule": ["Life"]}, "seed has 2, rule has 1"),
        ({"seed": []}, "seed has no values"),
        ({"seed": range(10**30)}, "more than 1,000,000 values"),
        ({"seed": {1, 2}}, "not a set"),
        ({"seed": iter([1])}, "Use list"),
        ({"rule": ["Life", "B9/S"]}, 'world 1: rule "B9/S"'),
        ({"seed": [1, -1]}, "world 1: seed must be"),
        ({"seed": np.ones((2, 2), int)}, "world 0: seed must be"),
        ({"size": [8, 16, 32]}, "shares its size"),
        ({"topology": ["torus", "plane"]}, "shares its topology"),
        ({"size": None, "rule": ["Life:T8,8", "Life:T9,9"]}, "world 1 has a 9x9 torus"),
        ({"cells": GLIDER}, "3-D array"),
        ({"cells": [GLIDER, GLIDER[:2]]}, "differ in size"),
        ({"cells": [GLIDER, GLIDER * 2]}, r"world 1: cells\[0, 1\] is 2"),
        ({"cells": [GLIDER], "source": "acorn"}, "cells or events of its own"),
        ({"size": 10**6, "seed": range(10**6)}, "of memory"),
        ({"source": "revolution", "size": 192, "seed": range(10**6)}, "a batch of 1,000,000 .* of memory"),
        ({"densty": [0.1]}, 'Did you mean "density"'),
    ],
)
def test_refusals(options, message):
    with pytest.raises(ferment.FermentError, match=message):
        ferment.batch(**{"size": 8, **options})


def test_wrong_calls():
    with ferment.batch(size=8, seed=[1, 2]) as worlds:
        for call, message in (
            (lambda: worlds.world(2), "from -2 to 1"),
            (lambda: worlds.step(-1), "at least 0"),
            (lambda: worlds.step(10**30), "the last that a file can hold"),
            (lambda: worlds.identify(0.5), "whole number"),
            (lambda: copy.copy(worlds), "cannot be copied"),
            (ferment.batch("forest-fire", size=8).identify, "works on Life"),
        ):
            with pytest.raises(ferment.FermentError, match=message):
                call()
    with pytest.raises(ferment.FermentError, match="closed"):
        worlds.stats()
