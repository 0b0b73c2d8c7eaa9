"""Patterns a billion cells apart: all that would hang or run out of memory if it cost by the box around them."""

import json
import math

import numpy as np
import pytest

import ferment
from ferment.formats.snapshot.snapshot import read_source
from ferment.geometry.grid import Box, Size
from ferment.view.camera import Camera
from ferment.view.palette import Look
from ferment.view.picture import Canvas
from tests.support import GLIDER, cli, edit_file, from_text

FAR = 10**9
# Two share rows, and one lies on the corner of four pages.
ISLANDS = [(-FAR, 7), (127, -2), (FAR + 1, 8), (-300, FAR)]


def archipelago(islands=ISLANDS, **options):
    world = ferment.life(cells=[[0]], topology="open", seed=1, **options)
    for x, y in islands:
        world.paint(x, y, GLIDER)
    return world


def islands_of(world, moved=0, islands=ISLANDS):
    return [world.cells((x + moved - 1, y + moved - 1, 5, 5)).tolist() for x, y in islands]


def test_they_run_and_are_counted(engine):
    world = archipelago(engine=engine)
    world.step(100)
    assert islands_of(world, 25) == [np.pad(GLIDER, 1).tolist()] * 4
    assert world.bounds == (25 - FAR, 23, 2 * FAR + 4, FAR + 5)
    stats = world.stats()
    assert (stats["population"], stats["density"]) == (20, 20 / world.bounds.size.area)
    assert 0 < stats["entropy"] < 1e-14
    with pytest.raises(ferment.FermentError, match="2000000004x1000000005 array of cells .* Ask for a region"):
        world.cells()


@pytest.mark.parametrize("rule", ["Life", "AntiLife", "345/2/4"])
def test_entropy_counts_blocks_across_the_edges_of_pages(rule):
    for x, y in [(0, 0), (1, 0), (0, 1), (1, 1)]:
        world = ferment.life(rule, cells=[[0]], topology="open")
        cells = np.random.default_rng(x + 2 * y).integers(0, world._simulation.states, (9, 7))
        cells[0, 0] = 1
        for place in [(x, y), (256, 256), (380, 128), (512, 122)]:
            world.paint(*place, world._simulation.as_pattern(cells.astype(np.uint8)))
        dense = ferment.life(rule, cells=world.cells(), engine="reference").stats()
        population = np.count_nonzero(world.cells() != world._simulation.background)
        for each in (world.stats(), world._simulation.copy("reference").stats()):
            assert (each["population"], each["entropy"]) == (population, dense["entropy"])


@pytest.mark.parametrize("name", ["a.ferment", "a.rle", "a.mc", "a.mc.gz"])
@pytest.mark.parametrize("islands", [ISLANDS, [(-(2**48), 2**48), (2**48, -(2**48))]])
def test_files(name, islands, engine, tmp_path):
    world = archipelago(islands, engine=engine)
    world.step(4)
    world.save(tmp_path / name)
    assert (tmp_path / name).stat().st_size < 4000
    again = ferment.load(tmp_path / name, seed=1)
    assert (again.bounds, again.stats()) == (world.bounds, world.stats())
    assert islands_of(again, 1, islands) == islands_of(world, 1, islands)


def test_what_would_spell_out_the_box_is_refused(engine, tmp_path):
    world = archipelago(engine=engine)
    world.save(tmp_path / "a.rle")
    result = cli("run", tmp_path / "a.rle", "--steps", 4, "--out", tmp_path / "b.cells")
    assert result.status == 2 and "b.cells: plaintext spells out every place" in result.err
    with pytest.raises(ferment.FermentError, match="b.cells: plaintext spells out every place"):
        world.save(tmp_path / "b.cells")
    with pytest.raises(ferment.FermentError, match="changes the state of empty space.* with that rule instead"):
        world.set(rule="AntiLife")
    assert (world.stats()["rule"], world.stats()["population"]) == ("B3/S23", 20)
    assert ferment.load(tmp_path / "a.rle", rule="AntiLife").bounds == world.bounds


def test_a_snapshot_leaves_out_a_page_that_was_erased(tmp_path):
    world = archipelago()
    world.paint(*ISLANDS[1], np.zeros((3, 3)))
    world.save(tmp_path / "a.ferment")
    assert len(list(read_source(tmp_path / "a.ferment").blocks())) == 3


def test_verify(shader_copies):
    assert ferment.verify(archipelago(), 9) is None
    edit_file(shader_copies / "life/step.frag", "return next;", "return alive;")
    found = ferment.verify(archipelago(shaders=shader_copies), 4)
    assert any(Box(x, y, 3, 3).grown(1).holds(Box(found.x, found.y, 1, 1)) for x, y in ISLANDS)


def test_identify_checkpoints_and_sweeps(tmp_path):
    path = tmp_path / "a.rle"
    archipelago().save(path)
    found = json.loads(cli("identify", path, "--json").out)
    assert [found[name] for name in ("kind", "period", "dx", "dy")] == ["spaceship", 4, 1, 1]
    for steps in (4, 8):
        result = cli("run", path, "--steps", steps, "--checkpoint", tmp_path / "c.ferment", "--seed", 1, "--json")
        assert json.loads(result.out)["generation"] == steps
    archipelago([*ISLANDS[:3], (-301, FAR)]).save(path)
    result = cli("run", path, "--steps", 9, "--checkpoint", tmp_path / "c.ferment", "--seed", 1)
    assert "another run, with other cells" in result.err


@pytest.mark.parametrize("rule", ["Life", "AntiLife"])
def test_each_shows_at_its_place_at_every_zoom(rule, engine):
    world = ferment.life(rule, cells=[[0]], topology="open", engine=engine)
    simulation = world._simulation
    world.paint(0, 0, simulation.as_pattern(np.zeros((1, 1), np.uint8)))
    islands = [*ISLANDS, (2**48, -(2**48))]
    for x, y in islands:
        world.paint(x, y, simulation.as_pattern(GLIDER))
    canvas = Canvas(simulation.shaders, Size(61, 47))
    for x, y in (ISLANDS[1], ISLANDS[2], islands[-1]):
        for zoom in [0.7, 1 / 16, 1 / 50, 1 / 128, 1 / 700, 1e-5, 3e-8, 2**-45]:
            camera = Camera(canvas.size, x + 9 / zoom, y - 5 / zoom, zoom)
            green = np.asarray(canvas.picture(simulation, Look.parse("no-glow", ()), camera))[..., 1].astype(int)
            lit = np.argwhere(green > green.min() + 12)[:, ::-1]
            places = np.array([camera.pixel_of(left + 1.5, top + 1.5) for left, top in islands])
            assert np.abs(lit[:, None] + 0.5 - places).max(axis=2).min(axis=1).max() <= 3.5, (x, zoom)
            assert np.abs(lit + 0.5 - (21.5, 28.5)).max(axis=1).min() <= 2.5, (x, zoom)
    canvas.close()


@pytest.mark.parametrize(("rule", "look"), [("345/2/9", ""), ("B01346/S023", ""), ("B01346/S023", "no-calm")])
def test_pages_look_as_a_plane_does(rule, look):
    worlds = [ferment.life(rule, cells=[[0]], size=1024, topology=topology) for topology in ("open", "plane")]
    for world in worlds:
        world.paint(250, 330, np.random.default_rng(1).random((201, 333)) < 0.4)
        world.step(9)
    canvas = Canvas(worlds[0]._simulation.shaders, Size(97, 61))
    for zoom in [3, 1 / 2, 1 / 5, 1 / 64, 1 / 128, 1 / 256]:
        camera = Camera(canvas.size, 384, 384, zoom)
        style = Look.parse(f"no-glow {look}", ())
        found, expected = (np.asarray(canvas.picture(w._simulation, style, camera), int) for w in worlds)
        block = 2 ** max(0, math.ceil(-math.log2(zoom)))
        first, end = (np.round(camera.pixel_of(at, at)).astype(int).clip(0) for at in (block // 2, 1024 - block // 2))
        inside = np.s_[first[1] : end[1], first[0] : end[0]]
        assert np.ptp(expected[inside]) > 20 and np.abs(found - expected)[inside].max() <= 1, zoom
    canvas.close()


@pytest.mark.parametrize(
    "text",
    [
        "x = 1, y = 1\n" + "999999999999o200$" * 3 + "!",
        "[M2]\n" + "*$" * 8 + "\n" + "".join(f"{n + 3} {n} {n} {n} {n}\n" for n in range(1, 38)),
        "[M2]\n*$\n" + "".join(f"{n + 3} {n} 0 0 {n}\n" for n in range(1, 38)),
    ],
    ids=["lines", "square", "diagonal"],
)
def test_a_small_file_that_needs_more_pages_than_fit_is_refused_at_once(text, engine, tmp_path):
    with pytest.raises(ferment.FermentError, match=r"pattern.rle: a pattern .* pages? .*needs .* GiB of memory"):
        from_text(tmp_path, text, engine=engine)
