"""The census of a world that grows."""

import json

import numpy as np
import pytest

import ferment
from ferment.study.census.boundaries import WorldCells
from ferment.study.settling import growth_check
from ferment.util.work import finish
from tests.support import GLIDER, cli

BLOCK = np.ones((2, 2), np.uint8)
GOSPER = "yl30_1_5_74055a5f5e513fd2e62fb8d6117d3f03"


def test_a_gun_is_told_at_once():
    result = cli("census", "gosper-gun", "--json")
    assert (result.status, json.loads(result.out)) == (0, {"xq4_153": 6, GOSPER: 1})
    assert "at generation 180. It has not settled, and grows for ever: a gun adds 5 cells every 30 gen" in result.err


def test_a_gun_is_one_object_in_every_phase_and_a_bystander_another():
    world = ferment.load("gosper-gun", engine="reference")
    world.paint(17, -5, BLOCK)
    for _ in range(10):
        counts = ferment.census(world)
        counts.pop("xq4_153", None)
        assert counts == {GOSPER: 1, "xs4_33": 1}
        world.step(7)


def test_a_puffer_gets_catagolues_code(tmp_path):
    (tmp_path / "ten.rle").write_text("x = 8, y = 6\n6bo$4bob2o$4bobo$4bo$2bo$obo!\n")
    result = cli("census", tmp_path / "ten.rle")
    assert "1  block-laying switch engine  yl144_1_16_afb5f3db909e60548f086e22ee3353ac" in result.out
    assert (result.status, "a puffer, which moves (-24, -24), adds 32 cells every 288 gen" in result.err) == (0, True)


@pytest.mark.parametrize(
    ("x", "y", "cells", "unhindered"),
    [
        (10**6 + 14, 10**6, BLOCK, False),  # in the stream's way
        (10**6 + 40, 10**6, BLOCK, True),
        (-(10**6), -(10**6), GLIDER, False),  # on its way to the gun
        (10**6, 0, np.fliplr(GLIDER), False),  # and to the stream
        (10**6, 0, np.flipud(GLIDER), True),
    ],
)
def test_growth_is_proved_only_if_nothing_is_in_its_way(x, y, cells, unhindered):
    world = ferment.load("gosper-gun", engine="reference")
    world.step(120)
    world.paint(x, y, cells)
    emitter, proved = finish(growth_check._finding_emitter(WorldCells.of(world._simulation, 1000)))
    assert (emitter.orbit.period, proved) == (30, unhindered)


def test_a_gun_whose_stream_is_eaten_far_away_settles(tmp_path):
    world = ferment.load("gun-and-eater", engine="reference")
    box = world.bounds
    eater = world.cells((box.x, box.y + 12, box.width, box.height - 12))
    world.paint(box.x, box.y + 12, 0 * eater)
    world.paint(box.x + 60, box.y + 72, eater)
    world.save(tmp_path / "far.rle")
    result = cli("census", tmp_path / "far.rle", "--json")
    assert (result.status, [code[:5] for code in json.loads(result.out)]) == (0, ["xp30_"])
    assert "The lifespan is 29" in result.err


@pytest.mark.parametrize(
    ("words", "setting", "told"),
    [
        ("block --rule B2/S", ("MANY_CELLS", 100), "by generation 60, and has grown from 4 to"),
        ("block --rule B1c2a3/S012345678", ("MIN_STEADY", 60), "by generation 120, and has grown from 4 to"),
    ],
)
def test_other_growth_is_told_as_no_more_than_it_is(words, setting, told, monkeypatch):
    monkeypatch.setattr(growth_check, *setting)
    result = cli("census", *words.split())
    assert (result.status, told in result.err, "for ever" in result.err) == (1, True, False), result.err


@pytest.mark.parametrize(
    ("peak", "rises_until", "grows"),
    [(9000, 4000, True), (9000, 2000, False), (5000, 4000, False)],
    ids=["all along", "levels off", "small"],
)
def test_uneven_growth_must_be_sustained_and_large(peak, rises_until, grows):
    noise = np.random.default_rng(1).integers(0, 50, 4000)
    populations = peak * np.minimum(np.arange(4000), rises_until) // rises_until + noise
    assert growth_check._has_risen_all_along(populations) == grows
