"""What Ferment writes, it reads back the same."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ferment
from ferment.formats.documents.scenario import write_scenario
from ferment.formats.patterns.pattern import as_comment
from ferment.sources import Options, from_source, start, to_scenario
from tests.support import GLIDER, cli, whole_state

NAMES = ("a.rle", "a.rle.gz", "a.cells", "a.txt.gz", "a.lif", "a.mc", "a.ferment")
RULES = ("B3/S23", "B0/S8", "B01/S", "B2/S34H", "B3/S2-i34q", "12/3/4", "/2/256", "R2,C0,M1,S3..9,B4..6,NC", "W30")
TRAPS = (
    "Rule: Conway's Life, found 1970", "Rule: B36/S23", "Generation: 4", "Position: 1,2", "Name: x", "author: me",
    "```", "```rle", "[code]", "[/code]", "x = 1, y = 1", "#CXRLE Gen=5", "#r B2/S", "#P 1 1", "#C", "!", "3o!", "OO.",
    "@RULE Mine", "size: 3", "<html>", "[M2]", "#Life 1.06", " ", "\t", "\u00a0", "\u200b", "\ufeff", "\u3000", "\x1a",
    "\x0c", "\x85", "\u2028", "\x1b[2J", "\0", "é", "Ã©", "#! ", "می\u200cشود", "👩\u200d🔬",
)  # fmt: skip
PHRASES = st.lists(
    st.sampled_from(TRAPS) | st.text(st.characters(codec="utf-8", exclude_characters="\r\n")), max_size=3
)
COMMENTS = st.lists(st.tuples(st.sampled_from("CCCNO"), PHRASES).map(lambda c: as_comment(f"#{c[0]} {''.join(c[1])}")))
PLACES = st.sampled_from([0, -1, 2**31, -(2**48), 2**48]) | st.integers(-999, 999)
GENERATIONS = st.sampled_from([0, 1, 2**32 + 1, 10**18, 2**63 - 1, 2**63])


@st.composite
def worlds(draw):
    rule, topology = draw(st.sampled_from(RULES)), draw(st.sampled_from(["torus", "plane", "open"]))
    size = draw(st.sampled_from([(1, 1), (1, 9), (75, 1), (8, 8), (71, 13)]))
    options = Options.parse({"rule": rule, "topology": topology, "size": size, "engine": "reference"})
    origin = (draw(PLACES), draw(PLACES)) if topology == "open" else (0, 0)
    spec = from_source(None, options).with_setup(generation=draw(GENERATIONS), origin=origin)
    world = ferment.World(start(replace(spec, random=False, comments=tuple(draw(COMMENTS)))))
    random, states = np.random.default_rng(draw(st.integers(0, 999))), world._simulation.states
    shown = random.random(size[::-1]) < draw(st.sampled_from([0, 0.03, 0.5, 1]))
    world.paint(
        *origin, np.ma.masked_array(random.integers(draw(st.sampled_from([2, states])), size=size[::-1]), ~shown)
    )
    return world


def essence(world):
    simulation = world._simulation
    facts = world.bounds, world.generation, world.parameters["rule"], simulation.topology, simulation.comments
    return *facts, world.cells().tolist()


@settings(max_examples=120)
@given(worlds())
def test_any_world_in_any_format(tmp_path, monkeypatch, world):
    monkeypatch.setattr("os.fsync", lambda _: None)  # hundreds of waits for the disk would change no byte
    for name in NAMES if world.cells().max(initial=0) < 2 else ("a.rle", "a.mc", "a.ferment"):
        world.save(tmp_path / name)
        expected = list(essence(world))
        if name == "a.lif":  # there #N with no name after it is no comment, but Conway's rule
            expected[4] = tuple(line for line in expected[4] if line != "#N")
        assert list(essence(ferment.load(tmp_path / name, engine="reference"))) == expected, name


@settings(max_examples=60)
@given(PHRASES.map("\n".join), st.sampled_from(["a.yaml", "a.json"]), st.sampled_from(["fortress", "gosper-gun"]))
def test_any_scenario(tmp_path, description, name, source):
    spec = replace(from_source(source, Options(engine="reference", seed=2**64 - 1)), description=description.strip())
    write_scenario(to_scenario(spec), tmp_path / name)
    again = from_source(tmp_path / name, Options(engine="reference"))
    assert again.description == spec.description
    assert whole_state(ferment.World(start(again))) == whole_state(ferment.World(start(spec)))


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("size", [(5_000_000, 1), (1, 70_000)])
def test_long_thin_grids(name, size, tmp_path):
    world = ferment.life(size=size, density=0.001, seed=1, engine="reference")
    world.save(tmp_path / name)
    assert np.array_equal(ferment.load(tmp_path / name, engine="reference").cells(), world.cells())


@pytest.mark.parametrize("name", ["a.rle", "a.cells"])
def test_a_snapshots_comments_never_become_cells_or_rules(name, tmp_path):
    world = ferment.life(cells=GLIDER, topology="open", engine="reference")
    world._simulation.comments = ("#C one\nx = 1, y = 1\ro!", "#r B2/S", "#C \ud83d")
    world.save(tmp_path / "a.ferment")
    ferment.load(tmp_path / "a.ferment").save(tmp_path / name)
    facts = json.loads(cli("info", tmp_path / name, "--json").out)
    assert (facts["population"], facts["rule"]) == (5, "B3/S23")
    assert facts["comments"] == ["one", "x = 1, y = 1", "o!", "r B2/S", "\\ud83d"]


def test_plaintext_whose_comments_look_like_its_settings(tmp_path):
    (tmp_path / "a.cells").write_text("!Rule: Conway's, 1970\n!Generation: 4\n!Rule: B36/S23\n!Generation: 9\nOOO\n")
    facts = json.loads(cli("info", tmp_path / "a.cells", "--json").out)
    assert (facts["rule"], facts["generation"]) == ("B36/S23", 9)
    assert facts["comments"] == ["Rule: Conway's, 1970", "Generation: 4"]
