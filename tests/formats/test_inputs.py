"""Files as people really save them."""

import gzip
import json
import warnings
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ferment
from ferment.util.text import read_file
from tests.support import GLIDER, cli, cropped, from_text

INPUTS = Path(__file__).parent / "inputs"
EXPECTED = json.loads((INPUTS / "expected.json").read_text())
WIDE = "bad_too_big.rle"  # only for a limit that the user sets
REFUSALS = {
    "bad_empty_file.rle": "the file is empty",
    "bad_html_page.rle": "line 1: this is a web page",
    "bad_rule_digit.rle": "line 1: .* at most 8 neighbours",
    "bad_rule_unknown.rle": 'line 1: rule "NoSuchRule": not a rule',
    "bad_body_character.rle": 'line 2: "\\?" is not a cell letter',
    "bad_larger_than_torus.rle": "line 1: the pattern is 12x1 cells and does not fit on a 8x8",
    "bad_truncated.rle.gz": "stops half way",
    "bad_mc_forward_ref.mc": "line 3: node 7 is not defined",
}


@pytest.mark.parametrize("name", [name for name, answer in EXPECTED.items() if "refuse" not in answer])
def test_each_gives_its_answer(name):
    answer, described = EXPECTED[name], cli("info", INPUTS / name, "--json")
    facts = json.loads(described.out)
    assert all(facts[key] == answer[key] for key in ("width", "height", "population", "rule"))
    assert not described.err
    world = ferment.load(INPUTS / name)
    cells = cropped(world.cells())
    assert (cells.shape[::-1], world.stats()["population"]) == (
        (answer["width"], answer["height"]),
        answer["population"],
    )
    if "cells" in answer:
        assert [[x, y, cells[y, x]] for x, y in np.argwhere(cells.T)] == sorted(answer["cells"])


@pytest.mark.parametrize(
    "name", sorted({*REFUSALS, *(name for name in EXPECTED if "refuse" in EXPECTED[name])} - {WIDE})
)
def test_each_refusal_names_the_place_and_the_cause(name):
    with pytest.raises(ferment.FermentError, match=f"{name}[,:].*{REFUSALS[name]}"):
        ferment.load(INPUTS / name)


def test_two_blocks_a_million_cells_apart_load_unless_a_limit_is_set(engine):
    world = ferment.load(INPUTS / WIDE, engine=engine)
    world.step(3)
    assert (world.bounds, world.stats()["population"]) == ((0, 0, 1000002, 1000002), 8)
    with pytest.raises(ferment.FermentError, match=f"{WIDE}, line 1: .* 1000002x1000002, .* limit is 32768"):
        ferment.load(INPUTS / WIDE, max_size=32768)


@pytest.mark.parametrize(
    ("name", "corner", "generation"),
    [
        ("rle_cxrle.rle", (-40, 17), 3_000_000_000),
        ("l105_blocks.lif", (-5, -2), 0),
        ("l106_negative.lif", (-3, -1), 0),
        ("l106_far_offset.lif", (500_000_000, -500_000_000), 0),
        ("mc_shared_node.mc", (-8, -7), 42),
    ],
)
def test_positions_and_generations(name, corner, generation):
    world = ferment.load(INPUTS / name)
    assert (world.bounds[:2], world.generation) == (corner, generation)


@pytest.mark.parametrize(
    "text",
    [
        "Here is my find!\nCode: Select all\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\nNice, isn't it?",
        "[code]x = 3, y = 3\nbo$2bo$3o![/code]",
        "```rle\nbo$2bo$3o!\n```",
        "x\u00a0=\u00a03,\u00a0y = 3,\rbo$2bo$\u200b3o!\r",
        "x = 3, y = 3, rule = Life\n.A$2.A$3A!",
        "x = 3, y = 3, rule = B3/S23History\nBA$2DC$EAA!",
        "x = 3, y = 3\nbo$2bo$3o!".encode("utf-16-be"),
        "    .O.\n    ..O  \n    OOO\n\n",
        "#C a remark\n. X .\n. . X\nX X X\n",
        "!Name: spaces\n O\n  O\nOOO",
        "#life 1.05\n#R 23/3\n#P 0 0\n.*\n..*\n**\n#P 1 2\n**\n",
        "#P -1 -1\n.*\n..*\n***",
        "1, 0\n2, 1\n0, 2\n+1, 2\n2, 2\n",
        "#MCell 3.00\n#GAME Life\n#RULE 23/3\n#D A glider\n#L .A$..A\n#L $3A",
        gzip.compress(b"\xef\xbb\xbf[M2] (golly 4.2)\r\n#R B3/S23\r\n$.*$..*$***$\r\n4 0 1 0 0\r\n", mtime=0),
    ],
)
def test_other_spellings_of_a_glider(text, tmp_path):
    world = from_text(tmp_path, text, engine="reference")
    assert (world.cells().tolist(), world.parameters["rule"]) == (GLIDER.tolist(), "B3/S23")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("you too", "no pattern here"),
        ("!c\n.O\n.Q\n", 'line 3: "Q" is not a cell'),
        ("#Life 1.05\n#P 1\n*", "line 2: .* not a position"),
        ("#Life 1.05\n#P 1 1\n*\n#P 5 5\n*\n*?", 'line 6: "\\?"'),
        ("#Life 1.06\n1 2\n\n3 4 5\n", "line 4: "),
        ("[M2]\n*$\n5 1 0 0 0\n", "line 3: .* level 4"),
        ("[M2]\n*********$\n", "line 2: .* not a leaf"),
        ("#MCell 4.00\n#GAME Margolus\n#RULE MS,D0\n#L A", 'line 2: .*"Margolus"'),
        ("#MCell 4.00\n#RULE 23/3\n#L A\n#L ?", "line 4: "),
        ("x = 1, y = 1, rule = 23/3/256\nyP!", "line 2: .* not a state"),
        ("x = 1, y = 1, rule = /2/3\nC!", "state 3, but the rule has only 3"),
        ("x = 1, y = 1, rule = R2,C3,M0,S1..2,B0..3,NM\no!", "open grid"),
        ("x = 1, y = 1, rule = B3/S23:S9,8\no!", "a sphere must be square. .* --topology"),
        ("x = 1, y = 1, rule = B3/S23:C9,0\no!", "an endless side"),
        ("x = 1, y = 1, rule = B3/S23:T9+1,9+1\no!", "only one side"),
        ("x = 1, y = 1, rule = B3/S23:K8*,8+1\no!", "on the side with the"),
        ("x = 1, y = 3, rule = B3/S23:T0,2\no$o$o!", "does not fit on a tube-x, 2 cells across"),
    ],
)
def test_other_refusals(text, message, tmp_path):
    with pytest.raises(ferment.FermentError, match=message):
        from_text(tmp_path, text)


@pytest.mark.parametrize("text", ["rule = Codd\nABC!", "rule = Mine\nABC!\n@RULE Mine\n@TABLE\n"])
def test_a_pattern_whose_table_is_missing_or_faulty_is_still_described(text, tmp_path):
    with pytest.raises(ferment.FermentError, match="table.* --rule"):
        from_text(tmp_path, "x = 3, y = 1, " + text)
    assert json.loads(cli("info", tmp_path / "pattern.rle", "--json").out)["rule"] == text.split()[2]
    assert ferment.load(tmp_path / "pattern.rle", rule="/2/4").cells().tolist() == [[1, 2, 3]]


def test_a_macrocell_bomb_is_measured_and_refused_without_being_expanded(tmp_path):
    text = "[M2]\n" + "********$" * 8 + "\n" + "".join(f"{level} {f'{level - 3} ' * 4}\n" for level in range(4, 41))
    with pytest.raises(ferment.FermentError, match="pages of 128x128 needs .* GiB of memory"):
        from_text(tmp_path, text)
    assert json.loads(cli("info", tmp_path / "pattern.rle", "--json").out)["population"] == 4**40
    assert from_text(tmp_path, text[: text.index("\n12 ")]).stats()["population"] == 4**11


def test_size_limits(tmp_path):
    path = tmp_path / "big"
    for content in (b"o" * 3_000_000, gzip.compress(b"o" * 3_000_000)):
        path.write_bytes(content)
        with pytest.raises(ferment.FermentError, match="larger than the limit of 2 MiB"):
            read_file(path, 2 << 20)


def test_plaintext_refuses_dying_cells_and_keeps_the_old_file(tmp_path):
    path = tmp_path / "kept.cells"
    path.write_text("O")
    with pytest.raises(ferment.FermentError, match="kept.cells: plaintext holds two states"):
        ferment.load("brain-ship").save(path)
    assert path.read_text() == "O"


SMALL = [
    data
    for path in sorted([*INPUTS.iterdir(), *INPUTS.with_name("stepped").iterdir()])
    if len(data := path.read_bytes()) < 300
]
SNIPPETS = st.sampled_from(
    [b"", b"\n", b"9" * 12, b"9" * 5000, b"-", b"$", b"!", b"#", b":", b",", b" ", b"0", b"p", b"\0", b"\xff"]
)


@settings(max_examples=1500)
@given(
    st.sampled_from(SMALL),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 3), SNIPPETS | st.binary(max_size=2)), max_size=3),
)
def test_a_mutated_file_loads_or_is_refused(tmp_path, data, mutations):
    for where, cut, snippet in mutations:
        start = int(where * len(data))
        data = data[:start] + snippet + data[start + cut :]
    with warnings.catch_warnings(action="ignore", category=ferment.FermentWarning):
        try:
            world = from_text(tmp_path, data, engine="reference")
        except ferment.FermentError as error:
            assert len(str(error)) < 600
        else:
            boxes = [world.bounds] if world.bounds.size.area < 1 << 24 else world._simulation.boxes
            assert world.stats()["population"] == sum(np.count_nonzero(world.cells(box)) for box in boxes)
