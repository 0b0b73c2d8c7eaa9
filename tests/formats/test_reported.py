"""Input is taken as it was meant. What is ignored, doubtful, cut short or past a limit is reported."""

import gzip
import json
import re

import numpy as np
import pytest

import ferment
from ferment.formats.documents import pieces, sweep
from tests.support import GLIDER, cropped, from_text, spec

HIGHLIFE = "x = 3, y = 1, rule = B36/S23\n3o!"


@pytest.mark.parametrize(
    ("text", "warning", "population"),
    [
        ("x = 3, y = 3\nbo$\n2bo", 'line 3: there is no closing "!", and the cells fill 3x2 of the 3x3', 2),
        ("x = 3, y = 1\n2o", "cut short", 2),
        ("[M2]\n*$\n**$\n", "line 3: .* cut short", 2),
        ("x = 3, y = 1\n3o!\n\nx = 1, y = 1\no!", "line 4: a second pattern", 3),
        ("!Rule: Life\nOOO\n!Rule: B36/S23\n", "line 3: the rule is already given on line 1", 3),
        ("x = 3, y = 1, rule = HexLife\n3o!", 'line 1: "HexLife" .* read as B2/S34H', 3),
        ("#Life 1.05\n#R bugs\n***", "line 2: .* read as R5,C0,M1,S34..58,B34..45,NM", 3),
        ("size: 20\nparameters:\n  density: 30%\ncells: OOO", 'line 3: density does nothing.*"start: random"', 3),
        ("size: 20\ncells:\n- file: high.rle", 'line 3: .* made for "B36/S23", and the scenario has B3/S23', 3),
        ('size: 20\ncells: {rle: "x = 3, y = 1, rule = Mine\\n3o!"}', 'made for "Mine"', 3),
        ("size: 20\ncells: |\n  O O\n  O O\n", "line 2: the spaces .* mere spacing", 4),
        ("size: 20\ncells: |\n  .O  OO\n  O\n", "line 2: the spaces .* dead cells", 4),
        ("size: 20\ncells:\n  . O\n  O .\n", "line 2: YAML joins these lines", 2),
    ],
)
def test_warnings(text, warning, population, tmp_path):
    (tmp_path / "high.rle").write_text(HIGHLIFE)
    with pytest.warns(ferment.FermentWarning, match=f"(?s)pattern.rle.*{warning}"):
        assert from_text(tmp_path, text, engine="reference").stats()["population"] == population


@pytest.mark.parametrize(
    ("text", "options", "rule"),
    [
        ("x = 3, y = 1, rule = B36/S23\n#r B2/S\n3o!", {}, "B36/S23"),
        ("x = 3, y = 1, rule = Bugs\n3o", {"rule": "Hex Life"}, "B2/S34H"),
        ("x = 3, y = 1, rule = Conway’s game-of-life\n3o!", {"rule": "3-4 life"}, "B34/S34"),
        ("x = 3, y = 1, rule = conway’s_Life\n3o!", {}, "B3/S23"),
        ("size: 9\nparameters: {rule: HighLife}\ncells: {file: high.rle}", {}, "B36/S23"),
        ("size: 9\ncells: {file: high.rle}", {"rule": "HighLife"}, "B36/S23"),
        ("size: 9\nstart: empty\nparameters: {density: 0.5}\ncells: OOO", {}, "B3/S23"),
    ],
)
def test_what_needs_no_warning(text, options, rule, tmp_path):
    (tmp_path / "high.rle").write_text(HIGHLIFE)
    world = from_text(tmp_path, text, engine="reference", **options)
    assert (world.parameters["rule"], world.stats()["population"]) == (rule, 3)


@pytest.mark.parametrize("name", ["Conway++", "Conway--", "Life*", "-Life", "Lifeé"])
def test_a_name_with_other_marks_is_another_rule(name, tmp_path):
    with pytest.raises(ferment.FermentError, match="nor a known name"):
        from_text(tmp_path, f"x = 1, y = 1, rule = {name}\no!")


@pytest.mark.parametrize(
    ("picture", "cells"),
    [
        ("|\n  . O .\n  . . O\n  O O O\n", GLIDER),
        ("|2\n   O\n    O\n  OOO\n", GLIDER),
        (".O. ..O OOO", GLIDER),
        ("|\n  .O. ..O OOO\n", GLIDER),
        ('".O. ..O OOO"', GLIDER),
        (">\n  .O.\n  ..O\n  OOO\n", GLIDER),
        ('"\\n    .O.\\r\\n    ..O\\n    OOO\\n  "', GLIDER),
        ("|\n  O . O\n", [[1, 0, 1]]),
        ("|\n  OO\n\n  OO\n", [[1, 1], [0, 0], [1, 1]]),
        ("\n  OO\n\n  OO\n", [[1, 1], [0, 0], [1, 1]]),
    ],
)
def test_pictures_are_as_drawn(picture, cells, tmp_path):
    assert np.array_equal(cropped(from_text(tmp_path, f"size: 9\ncells: {picture}", engine="reference").cells()), cells)


@pytest.mark.parametrize("only_ascii", [True, False])
def test_json_means_what_it_does_everywhere(only_ascii, tmp_path):
    (tmp_path / "🚀\u00a0a.rle").write_text("3o!")
    content = {"description": None, "size": 9.0, "seed": None, "cells": [{"at": None, "file": "🚀\u00a0a.rle"}]}
    world = from_text(tmp_path, json.dumps(content, ensure_ascii=only_ascii), engine="reference")
    assert (spec(tmp_path / "pattern.rle").description, world.stats()["population"]) == ("", 3)
    from_text(tmp_path, '{"description": "null", "size": 9}')
    assert spec(tmp_path / "pattern.rle").description == "null"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#Life 1.06\n0 -1\n\f *a0\n", 'line 3: "\\*a0" is not'),
        ("x = 3, y = 1, rule = B3/S23" + " ," * 30_000 + " x\n3o!", "at most 4,096 characters"),
        ("#C\n" * 100_001 + "3o!", "limit of 100,000 lines"),
        ("#r 23/3\n" * 1001 + "3o!", "line 1001: .* more than 1,000 rules"),
        ("#MCell 4\n" + "#L\n" * 1_000_001, "# lines pass the limit"),
        ("size: 9\n" + "\n" * 2_000_000 + "seed: 1", "blank lines and comments pass the limit"),
        ("topology: open\ncells: {rle: o$999999999999999bo!}", "line 2: .* coordinates end"),
    ],
    ids=range(7),
)
def test_refusals(text, message, tmp_path):
    with pytest.raises(ferment.FermentError, match=message):
        from_text(tmp_path, text)


@pytest.mark.parametrize("ending", ["x = 1, y = 1\n?!", "!a\n?", "[M2]\n?", "#MCell 4\n#L ?", "#Life 1.06\n?"])
def test_line_numbers_hold_after_many_blank_lines(ending, tmp_path):
    with pytest.raises(ferment.FermentError, match="line 2000002: "):
        from_text(tmp_path, gzip.compress(b"\n" * 2_000_000 + ending.encode(), 1))


def test_an_alias_is_read_once_and_laid_once(tmp_path, monkeypatch):
    calls = []
    monkeypatch.setattr(pieces, "_rows", lambda entry, dead: calls.append("read") or ["OO"])
    monkeypatch.setattr("ferment.sources.PlacedPattern.lay_on", lambda *_: calls.append("laid"))
    from_text(tmp_path, "size: 9\ncells:\n- &a {picture: OO}\n" + "- *a\n" * 50, engine="reference")
    assert calls == ["read", "laid"]


def test_a_sweeps_ranges_expand_only_up_to_the_limit(tmp_path, monkeypatch):
    expanded, expand = [], sweep._axis
    monkeypatch.setattr(sweep, "_axis", lambda entry: expanded.append(entry.name) or expand(entry))
    for count, message in ((20, "up to k0, these values make 1,000,000 points"), (99, "has 100 settings")):
        text = "source: life\nsteps: 1\nvary:\n  a: &r {from: 0, to: 1, count: 1000}\n"
        (tmp_path / "s.yaml").write_text(text + "".join(f"  k{n}: *r\n" for n in range(count)))
        with pytest.raises(ferment.FermentError, match=re.escape(message)):
            sweep.read_sweep(tmp_path / "s.yaml")
    assert expanded == ["a", "k0"]
