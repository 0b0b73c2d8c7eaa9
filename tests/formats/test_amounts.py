"""Amounts in and out of files: a scenario's pieces, .npy and .npz, and Lenia's animals."""

import json

import numpy as np
import pytest
from PIL import Image

import ferment
from ferment.formats.documents.scenario import write_scenario
from ferment.sources import to_scenario
from tests.models.cellwise.samples import write
from tests.support import GLIDER, cli, spec, whole_state

TABLE = np.array([[0.5, -1.25, 0], [12, 3, 1e-3]], np.float32)
FIELDS = "size: 7x6\nfields: {h: {type: float, range: [-2, 8]}, dye: {type: vec3}, ground: {states: [water, wall]}}"


def scenario(folder, text):
    write(folder, FIELDS)
    (folder / "story.yaml").write_text(f"model: mine.glsl\nseed: 1\n{text}")
    return folder / "story.yaml"


@pytest.mark.parametrize(
    "data",
    [
        b"0.5,-1.25,0\n12,3,0.001",
        "\ufeffsep=;\r\n0,5;-1,25;0;\r\n12;3;0,001;\r\n\r\n".encode(),
        "# from numpy\n5e-01\t-1.25e+00\t0\n12\t3\t1e-3\n".encode("utf-16"),
        b'"0.5","-1.25","0"\n"12","3","0.001"',
        b" 0.5  -1.25  0\r 12  3  .001\r",
    ],
)
def test_a_table_as_people_save_it(tmp_path, data):
    (tmp_path / "table.csv").write_bytes(data)
    assert np.array_equal(ferment.load(scenario(tmp_path, "cells: {file: table.csv}")).cells()[2:4, 2:5], TABLE)


def test_each_piece_changes_only_its_field_and_a_written_scenario_is_the_same(tmp_path):
    np.save(tmp_path / "h.npy", np.asfortranarray(TABLE.astype(">f8")))
    Image.fromarray(np.array([[0, 51, 255]], np.uint8)).save(tmp_path / "greys.png")
    Image.new("RGB", (2, 1), (255, 0, 51)).save(tmp_path / "colours.png")
    path = scenario(
        tmp_path,
        """cells:
        - {picture: WWW .W., field: ground, at: [0, 0]}
        - {file: h.npy, at: [0, 0]}
        - {file: greys.png, at: [6, 5]}
        - {file: colours.png, field: dye, at: [0, 0]}
events:
        - {step: 1, cells: {file: colours.png, field: dye}}
        - {step: 1, stroke: {brush: dye, from: [1, 4], radius: 2, value: [1, 2, 3]}}
        - {step: 1, fill: {size: 2x1, field: ground, value: wall, at: [4, 4]}}""",
    )
    world = ferment.load(path)
    assert np.array_equal(world.cells()[:2, :3], TABLE)
    assert np.allclose(world.cells((6, 5, 3, 1)), [[-2, 0, 8]], atol=1e-6)
    assert np.allclose(world.field("dye")[0, 1], [1, 0, 0.2])
    assert world.stats()["ground_wall"] == 4

    write_scenario(to_scenario(spec(path)), tmp_path / "again.yaml")
    world.save(tmp_path / "start.ferment")
    copies = [ferment.load(tmp_path / name) for name in ("again.yaml", "start.ferment")]
    for each in (world, *copies):
        each.step()
    assert [whole_state(each) for each in copies] == [whole_state(world)] * 2
    assert np.allclose(world.field("dye")[[3, 4], [3, 1]], [[1, 0, 0.2], [1, 2, 3]])


@pytest.mark.parametrize(
    ("piece", "message"),
    [
        ("{file: h.npy, field: dye}", r"line 3: .*h.npy: dye takes an array of numbers \[y, x, 3\]"),
        ("{file: h.npy, field: ground}", r"cells\[0, 0\] is 0.5, but ground takes the states 0 to 1"),
        ("{file: h.npy, field: dy}", 'line 3: .* no field "dy". Did you mean "dye"'),
        ("{file: h.npy, at: [9, 0]}", "line 3: these 3x2 cells at .* do not fit"),
        ("{file: seven.csv, field: ground}", r"seven.csv: cells\[1, 0\] is 7.0, but ground takes"),
        ("{file: both.npz}", "this is an archive"),
        ("{file: gone.csv}", "line 3: .*gone.csv: No such file"),
        ("{rle: 3o!}", "this model's cells are amounts"),
    ],
)
def test_a_bad_piece_gets_its_line(tmp_path, piece, message):
    np.save(tmp_path / "h.npy", TABLE)
    (tmp_path / "seven.csv").write_text("1,0\n7,1")
    np.savez(tmp_path / "both.npz", TABLE)
    with pytest.raises(ferment.FermentError, match=message):
        spec(scenario(tmp_path, f"cells: {piece}"))


@pytest.mark.parametrize("source", ["glider", "revolution", "lenia-colours"])
def test_numpy_reads_what_is_saved(tmp_path, source):
    world = ferment.load(source, engine="reference", **({} if source == "glider" else {"size": (37, 23)}))
    world.step(4)
    world.save(tmp_path / "first.npy")
    world.save(tmp_path / "all.NPZ")
    assert np.array_equal(np.load(tmp_path / "first.npy"), world.cells())
    with np.load(tmp_path / "all.NPZ") as saved:
        assert tuple(saved) == world._simulation.model.stored_names
        assert all(np.array_equal(saved[name], world.field(name)) for name in saved)


def test_a_saved_array_of_states_is_a_piece(tmp_path):
    ferment.load("glider", engine="reference").save(tmp_path / "glider.npy")
    (tmp_path / "story.yaml").write_text("size: 3\ncells: {file: glider.npy}")
    assert np.array_equal(ferment.load(tmp_path / "story.yaml", engine="reference").cells(), GLIDER)


# Lenia's animals

PARAMS = {"R": 9, "T": 5, "b": "1/2,1,2/3", "m": 0.1, "s": 0.03, "kn": 1, "gn": 1}
CELLS = "2.3yO$A2pXqA.o2$4.3wB2X$5uC!"
STATES = [[0, 0, 255, 255, 255], [1, 48, 48, 49, 0, 255], [], [0, 0, 0, 0, 194, 194, 194, 24, 24], [147] * 5]


def animals(folder, *entries):
    (folder / "animals.json").write_text(json.dumps(entries, indent=1, ensure_ascii=False), "utf-8")
    return folder / "animals.json"


def animal(name="Blob", cells=CELLS, **params):
    return {"code": name[:2].upper(), "name": name, "cname": "球", "params": PARAMS | params, "cells": cells}


@pytest.mark.parametrize(("kn", "gn"), [(1, 1), (2, 2), (3, 3), (4, 1)])
def test_an_animal_follows_the_formulas_of_lenia(tmp_path, engine, kn, gn):
    world = ferment.load(animals(tmp_path, animal(kn=kn, gn=gn)), size=(33, 27), engine=engine)
    cells = np.zeros((27, 33))
    cells[11:16, 12:21] = [np.pad(row, (0, 9 - len(row))) / 255 for row in STATES]
    assert np.allclose(world.cells(), cells)

    distance = np.hypot(*np.meshgrid(np.fft.fftfreq(33, 1 / 33), np.fft.fftfreq(27, 1 / 27))) / 9
    ring, r = np.divmod(np.round(3 * distance, 9), 1)
    band = (r >= 1 / 4) & (r <= 3 / 4)
    core = [(4 * r * (1 - r)) ** 4, np.exp(4 - 1 / (r * (1 - r) + 1e-9)), band, band + (r < 1 / 4) / 2][kn - 1]
    kernel = core * np.array([1 / 2, 1, 2 / 3, 0])[np.minimum(ring, 3).astype(int)]
    off = (np.fft.ifft2(np.fft.fft2(cells) * np.fft.fft2(kernel / kernel.sum())).real - 0.1) / 0.03
    growth = [np.maximum(0, 1 - off**2 / 9) ** 4, np.exp(-(off**2) / 2), abs(off) <= 1][gn - 1]
    world.step()
    assert np.allclose(world.cells(), np.clip(cells + (2 * growth - 1) / 5, 0, 1), atol=1e-5)


def test_one_is_picked_from_a_list(tmp_path):
    path = animals(tmp_path, {"code": ">1", "name": "class"}, animal(), animal("Orb", R=5), animal("Orb", R=7))

    def radius(**options):
        return spec(path, **options).setup.parameters.as_dict()["radius"]

    assert [radius(animal=name) for name in ("blob", "OR", "Orb (2)")] == [9, 5, 7]
    assert radius(animal="Orb", radius=20) == 20
    with pytest.warns(ferment.FermentWarning, match="the first of its 3 animals, Blob"):
        assert radius() == 9
    assert json.loads(cli("info", path, "--json").out)["animals"] == ["Blob", "Orb", "Orb (2)"]
    assert 'no animal "Blub". Did you mean "Blob"' in cli("run", path, "--steps", 0, "--set", "animal=Blub").err


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (animal(R=90), "radius must be a whole number from 2 to 64"),
        (animal(kn=9), '"kn" must be from 1 to 4'),
        (animal(b="1,x"), '"b" has "x", which is no number'),
        (animal(T=0), '"T" must be above 0'),
        (animal(cells="2A$3B"), "cut short"),
        (animal(cells="2A$3Z!"), 'row 2 of its "cells" has "Z"'),
        (animal(cells="A%A!"), "more than two dimensions"),
        (animal(cells="999999999A!"), "pass the limit"),
        (animal() | {"params": [PARAMS, PARAMS]}, "several kernels or channels"),
    ],
)
def test_a_bad_animal_is_named(tmp_path, entry, message):
    with pytest.raises(ferment.FermentError, match=f"animals.json, Blob: .*{message}"):
        spec(animals(tmp_path, entry))
