"""Apgcodes, dblife, pictures, tables of numbers, standard input, and the odder RLE and MCell files."""

import gzip
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import ferment
from ferment.formats.patterns import number_table, picture
from tests.support import GLIDER, cli, cropped, from_text, require

STEPPED = Path(__file__).parent / "stepped"
EXPECTED = json.loads((STEPPED / "expected.json").read_text())


def as_picture(pixels, kind, mode):
    Image.fromarray(pixels).convert(mode).save(data := io.BytesIO(), kind)
    return data.getvalue()


def saved_by_numpy(cells, **options):
    np.savetxt(data := io.BytesIO(), cells, **options)
    return data.getvalue()


@pytest.mark.parametrize("name", EXPECTED)
def test_each_sample_gives_its_answer(name, engine):
    world = ferment.load(STEPPED / name, engine=engine)
    world.step(EXPECTED[name]["steps"])
    assert world.stats()["population"] == EXPECTED[name]["population"]


@pytest.mark.parametrize(
    "text",
    [
        "x = 3, y = 3 bo$2bo$3o!",
        "x=3,y=3,rule=Conway's Life bo$ 2bo$3o! Nice, isn't it?",
        "x = 3, y = 3, rule = B3 / S23 bo$2b\no$3o!",
        "#N Glider #C The smallest spaceship. x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23, gen = 0\nbo$2bo$3o12!",
        "! dblife\n3k1h@!\n.O\n2.O\n3O",
        ".O\n2.O\n3O\n",
        "010\n001\n111",
        "# a glider\n0,1,0\r\n0,0,1\r\n1,1,1\r\n",
        "0;1;0;\n0;0;1;\n1;1;1;",
        ",1,\n,,1\n1,1,1",
        "\t1\t\n\t\t1\n1\t1\t1\n",
        '"0","1","0"\n"0","0","1"\n"1","1","1"',
        *(
            "\n".join(between.join(spelling.format(cell) for cell in row) for row in GLIDER)
            for spelling, between in [
                ("{},0", ";"),
                ("{},000", "\t"),
                ("{},0", "  "),
                ('"{},0"', ","),
                ('"{},00E+00"', ";"),
                ("{}", ",\t"),
            ]
        ),
        "sep=;\n0;1,0;\n;;1\n1,0;1;1,0",
        "0,1,0;\n0,0,1;\n1,1,1;",
        '"0,1,0"\n"0,0,1"\n"1,1,1"',
        str(GLIDER),
        str(GLIDER.tolist()).replace("], ", "],\n"),
        saved_by_numpy(GLIDER),
        saved_by_numpy(GLIDER, fmt="%d", delimiter="\t").decode().encode("utf-16"),
        "xq4_456\n",
        "https://catagolue.hatsya.com/object/xq4_456/b3s23",
        *(as_picture(255 - 255 * GLIDER, kind, "1") for kind in ("PNG", "GIF", "BMP", "TIFF", "PPM")),
        as_picture(np.dstack([0 * GLIDER, 255 * GLIDER]), "PNG", "LA"),
        as_picture(np.dstack([255 - 255 * GLIDER, GLIDER * 0 + 255, GLIDER * 0 + 255]), "PNG", "P"),
        "P1\n3 3\n0 1 0\n0 0 1\n1 1 1\n",
        as_picture(230 - 200 * GLIDER, "PNG", "RGB"),
        as_picture(255 - 255 * GLIDER, "JPEG", "RGB"),
    ],
    ids=lambda text: repr(text[:30]),
)
def test_other_spellings_of_a_glider(text, tmp_path):
    world = from_text(tmp_path, text, engine="reference")
    assert (world.cells().tolist(), world.parameters["rule"]) == (GLIDER.tolist(), "B3/S23")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 1 0\n0 1\n", "line 2: this row has 2 cells, and the first has 3"),
        ("0 1 0\n\n0 0.5 1\n", 'line 3: "0.5" is not a state'),
        ("0,1;1,0\n1,0;0,0\n", 'line 1: "0,1" is not a state.* a comma is a decimal mark'),
        ("0,1,0;0,0,1;1,1,1", 'line 1: "0;0" is not a state. Part all entries in the same way'),
        ("#DIV/0!,1,0\n0,0,1\n1,1,1", 'line 1: "#DIV/0!" is not a state'),
        ("My glider\n0,1,0\n0,0,1\n1,1,1", 'line 1: "(My|glider)" is not a state'),
        ("0 1 0\n0 2 1\n", "state 2, but the rule has only 2"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "names a kind of object"),
        ("xs4_3y", "not the shape of an apgcode"),
        ("xp2_" + "yz" * 9999 + "1" + "z1" * 9999, "places, which is the limit"),
        (as_picture(GLIDER, "PNG", "L")[:40], "damaged or cut short"),
        (b"P4\n99999 99999\n", "pixels, which is the limit"),
    ],
    ids=lambda text: repr(text[:30]),
)
def test_refusals(text, message, tmp_path):
    with pytest.raises(ferment.FermentError, match=message):
        from_text(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("xs5_33", "promises 5 cells and has 4"),
        ("xs4_33\nxp2_7", "line 2: only the first apgcode"),
        ("0 1\n1 0\n1 1", "read as the x and y of live cells"),
        (as_picture(np.array([[0, 128, 255]], np.uint8), "PNG", "L"), "more than two colours"),
    ],
    ids=lambda text: repr(text[:30]),
)
def test_warnings(text, message, tmp_path):
    with pytest.warns(ferment.FermentWarning, match=message):
        from_text(tmp_path, text, engine="reference")


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("1,0\n1,1\n1,0", [[1, 0], [1, 1], [1, 0]]),
        ("1\t1\t\n\t\t1\n", [[1, 1, 0], [0, 0, 1]]),
        ("0,0\n1,1", [[1, 0], [0, 1]]),
    ],
)
def test_zeros_and_ones_are_coordinates_only_if_they_can_be(text, cells, tmp_path):
    assert from_text(tmp_path, text, engine="reference").cells().tolist() == cells


def test_large_tables_and_pictures_are_read_in_parts(tmp_path, monkeypatch):
    monkeypatch.setattr(number_table, "CHUNK_CELLS", 90)
    monkeypatch.setattr(picture.Box.bands, "__defaults__", (100, 1))
    cells = np.random.default_rng(1).integers(0, 4, (21, 13), np.uint8)
    table = from_text(tmp_path, saved_by_numpy(cells, fmt="%d"), rule="WireWorld", size=(13, 21), engine="reference")
    drawn = from_text(
        tmp_path, as_picture(255 * (cells > 0).view(np.uint8), "PNG", "L"), size=(13, 21), engine="reference"
    )
    assert (table.cells().tolist(), drawn.cells().tolist()) == (cells.tolist(), (cells == 0).tolist())


def test_an_apgcode_is_a_source_and_the_census_gives_it_back():
    for code, rule in (("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "Life"), ("xq1_03_3", "/2/3")):
        assert ferment.census(ferment.load(code, rule=rule)) == {code: 1}
    assert json.loads(cli("info", "xs4_33/b36s23", "--json").out)["rule"] == "B36/S23"


@pytest.mark.parametrize("kind", ["rle", "gzip", "ferment"])
def test_standard_input(kind, tmp_path, monkeypatch):
    ferment.load("glider", engine="reference").save(path := tmp_path / ("w.ferment" if kind == "ferment" else "w.rle"))
    data = gzip.compress(path.read_bytes()) if kind == "gzip" else path.read_bytes()
    command = ["run", "-", "--steps", "4", "--engine", "reference", "--json"]
    if kind == "ferment":  # the one that a real standard input could spoil, by reading it as text
        process = subprocess.run([sys.executable, "-m", "ferment", *command], input=data, capture_output=True)
        status, out = process.returncode, process.stdout
    else:
        reading, writing = os.pipe()
        os.write(writing, data)
        os.close(writing)
        with os.fdopen(reading) as pipe:
            monkeypatch.setattr(sys, "stdin", pipe)
            result = cli(*command)
        status, out = result.status, result.out
    assert status == 0
    facts = json.loads(out)
    assert (facts["generation"], facts["population"]) == (4, 5)


def test_a_fault_on_standard_input_is_named(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(b"x = 1, y = 1\n?!"))))
    assert 'standard input, line 2: "?" is not a cell' in cli("info", "-").err


@pytest.mark.parametrize(
    "text",
    [
        *(f"#MCell 4.20\n#RULE 2345/3\n#BOARD {board}\n#WRAP 0\n#L .AA$AA$.3A$A" for board in ("7x7", "8x9", "9x6")),
        "#MCell 4.20\n#RULE 2345/3\n#BOARD 11x10\n#L $..AA$.AA$..A",
        *(f"{size}, rule = B3/S2345:P12,11\nb3obo$2ob3o$ob2o$b2ob2o!" for size in ("x = 0, y = 4", "x = 6, y = 40")),
        "x = 0, y = 0, rule = B3/S2345:P0,11\nb3obo$2ob3o$ob2o$b2ob2o!",
    ],
)
def test_patterns_lie_on_a_plane_where_bgolly_puts_them(text, tmp_path):
    world = from_text(tmp_path, text, engine="reference")
    world.step(14)
    command = [require("bgolly"), "-m", "14", "-o", "theirs.rle", "pattern.rle"]
    subprocess.run(command, check=True, capture_output=True, cwd=tmp_path)
    theirs = ferment.load(tmp_path / "theirs.rle", topology="open", engine="reference")
    assert np.array_equal(cropped(world.cells()), theirs.cells())


def test_mcells_own_tables(tmp_path):
    head = "#MCell 3.00\n#GAME Rules table\n"
    wires = from_text(tmp_path, head + "#GOLLY WireWorld\n#RULE 1,0,0\n#RULE 0,3\n#L ABC", engine="reference")
    rule = "#RULE 1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2,\n#RULE 0,8\n"
    marked = from_text(tmp_path, head + rule + "#L ABHCE", engine="reference")
    assert (wires.cells().tolist(), marked.field("history").tolist()) == ([[1, 2, 3]], [[1, 2, 4, 5, 3]])


def test_life_106_is_written_for_golly_to_read(tmp_path):
    world = ferment.life(cells=GLIDER, topology="open", engine="reference")
    world.save(tmp_path / "w.lif")
    assert (tmp_path / "w.lif").read_text() == "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n"
    world = ferment.life("B36/S23", size=(19, 12), seed=1, engine="reference")
    world.step(3)
    world.save(tmp_path / "w.lif")
    world.step(9)
    subprocess.run(
        [require("bgolly"), "-m", "9", "-o", "w.rle", "w.lif"], check=True, capture_output=True, cwd=tmp_path
    )
    assert np.array_equal(ferment.load(tmp_path / "w.rle", topology="open").cells(), cropped(world.cells()))
    assert "Life 1.06 holds two states" in cli("run", "brain-ship", "--steps", 1, "--out", tmp_path / "b.lif").err
