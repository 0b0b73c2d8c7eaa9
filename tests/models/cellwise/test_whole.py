"""A model file runs, paints, saves, verifies and draws, from Python and from every command."""

import csv
import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

import ferment
from ferment.formats.documents.scenario import write_scenario
from ferment.sources import to_scenario
from tests.models.cellwise.samples import STORMY, TWIN, WILDFIRE, paired, write
from tests.support import checksum, cli, edit_file, spec, whole_state

BARE, TREE, FIRE = range(3)
OPTIONS = "--size", "33x21", "--seed", 1, "--set", "lightning=0.02"


@pytest.fixture
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Path(shutil.copy(WILDFIRE, "wild fire.glsl"))


@pytest.mark.parametrize("topology", ["torus", "plane"])
def test_it_runs_and_is_painted(engine, topology):
    world = paired(cells=np.ones((9, 21)), topology=topology, engine=engine, growth=0, lightning=0)
    world.paint(0, 4, [[FIRE]])
    world.paint(1, 4, [[-7]], field="age")
    assert (world.field("age")[4, :3].tolist(), world.cells()[4, :3].tolist()) == ([0, -7, 0], [FIRE, TREE, TREE])
    burning = world.run(3)["kind_fire"].tolist()
    assert burning == ([1, 8, 16, 24] if topology == "torus" else [1, 5, 9, 13])
    assert world.field("age")[4, :5].tolist() == [-3, -10, -2, -1, 3]
    assert world.field("heat").dtype == np.float32
    assert world.stats()["age_mean"] == world.field("age").mean()
    assert world.stats()["heat_mean"] == pytest.approx(world.field("heat").mean())


@pytest.mark.parametrize("topology", ["torus", "plane"])
def test_both_engines_agree(topology):
    gpu, reference = (paired(topology=topology, engine=e, **STORMY) for e in ("gpu", "reference"))
    assert ferment.verify(ferment.load(WILDFIRE, topology=topology, **STORMY), 20, TWIN) is None
    for world in (gpu, reference):
        world.step(9)
    assert checksum(gpu.cells(), gpu.field("age")) == checksum(reference.cells(), reference.field("age"))
    assert all(gpu.stats()[f"kind_{state}"] for state in ("bare", "tree", "fire"))


@pytest.mark.parametrize(
    ("old", "new", "where"),
    [
        ("0.3 * at", "0.301 * at", '1, phase "burn": heat'),
        ("max(me.age, 0) + 1", "max(me.age, 0) + 2", '1, phase "grow": age'),
        ("random(0) < density", "random(2) < density", '0, phase "start": kind'),
    ],
)
def test_verify_finds_a_slip(mine, old, new, where):
    assert cli("verify", mine, *OPTIONS, "--steps", 5, "--reference", TWIN).status == 0
    edit_file(mine, old, new)
    result = cli("verify", mine, *OPTIONS, "--steps", 5, "--reference", TWIN)
    assert (result.status, f"DIFFERENT at generation {where}" in result.out) == (1, True)


def test_a_twin_may_leave_out_the_start(mine):
    Path("twin.py").write_text(TWIN.read_text().replace("def start", "def unused"))
    result = cli("verify", mine, *OPTIONS, "--steps", 3, "--reference", "twin.py")
    assert (result.status, "no such function: start" in result.err) == (0, True)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("def grow", "def grew", 'lacks the function "def grow(me, given)"'),
        ("given.growth", "given.groth", 'line 18: AttributeError: given has no "groth". Did you mean "growth"?'),
        ("def burn(me, given):", "def burn(me, given)", "line 10: expected ':'"),
        ("import numpy as np", "raise SystemExit", "line 3: SystemExit"),
        ("    me.age =", "    me.aeg =", 'grow: there is no field "aeg". Did you mean "age"?'),
        (".heat + catches", ".haet + catches", 'line 14: there is no field "haet"'),
        ("    me.age =", "    return", "what it returns is not used"),
        ('count("kind"', "count(me.kind", "line 11: a field is named in quotes"),
        ("0) - 1)", "0) - 0.5)", "age takes whole numbers"),
        ("0) - 1)", "0) - 1)[1:]", "age must have the grid's shape"),
    ],
)
def test_a_faulty_twin_is_reported_with_its_place(mine, old, new, cause):
    Path("twin.py").write_text(TWIN.read_text().replace(old, new))
    result = cli("verify", mine, *OPTIONS, "--reference", "twin.py")
    assert (result.status, cause in result.err) == (2, True), result.err


def test_no_python_runs_unless_it_is_named(mine):
    mine.with_suffix(".py").write_text("open('ran', 'w').close()")
    assert cli("run", mine, *OPTIONS, "--steps", 1, "--out", "w.ferment").status == 0
    for command in (("verify", mine), ("verify", "w.ferment"), ("run", mine, "--engine", "reference", "--steps", 1)):
        assert "--reference TWIN.py" in cli(*command).err
    assert "Only a model file" in cli("verify", "life", "--reference", mine.with_suffix(".py")).err
    assert not Path("ran").exists()


def test_its_snapshot_and_pickle_open_without_it(mine):
    world = ferment.load(mine, **STORMY)
    world.step(7)
    world.save("w.ferment")
    pickled = pickle.dumps(world)
    mine.unlink()
    others = [ferment.load("w.ferment"), pickle.loads(pickled), world.copy()]
    assert json.loads(cli("info", "w.ferment", "--json").out)["population"] == world.stats()["population"]
    for each in (world, *others):
        each.set(growth=0.2)
        each.step(7)
    assert all(whole_state(other) == whole_state(world) for other in others)
    assert others[0].image(64).tobytes() == world.image(64).tobytes()


@pytest.mark.parametrize(("look", "inks"), [("dark", ["3fb950", "ff7b29"]), ("light", ["1a7f37", "d1420a"])])
def test_it_is_drawn_in_its_own_colours(engine, look, inks):
    world = paired(cells=[[TREE, FIRE, BARE]], topology="plane", engine=engine)
    picture = world.image((90, 30), look=f"{look} no-glow")
    tree, fire, bare = (bytes(picture.getpixel((x, 15))).hex() for x in (15, 45, 75))
    assert [tree, fire] == inks
    assert bare not in inks


def test_one_colour_serves_both_themes(tmp_path):
    def drawn(states, look):
        world = ferment.load(write(tmp_path, f"fields: {{a: {{states: {states}}}}}"), size=(2, 1), topology="plane")
        world.paint(1, 0, [[1]])
        return [bytes(world.image((60, 30), f"{look} no-glow").getpixel((x, 15))).hex() for x in (15, 45)]

    assert drawn('{off: "#000", on: white}', "dark") == ["000000", "ffffff"]
    assert drawn('{off: "#000", on: white}', "light") == ["fbfaf7", "1f1f1f"]
    assert drawn('{down: blue, up: "#800000"}', "light") == ["0000ff", "800000"]


@pytest.mark.parametrize("suffix", ["rle", "mc"])
def test_its_pattern_files_open_beside_it(mine, suffix):
    assert cli("run", mine, *OPTIONS, "--steps", 6, "--out", f"w.{suffix}", "--stats", "w.csv").status == 0
    expected = ferment.load(mine, size=(33, 21), seed=1, lightning=0.02)
    assert np.genfromtxt("w.csv", delimiter=",", names=True)["kind_fire"].tolist() == list(expected.run(6)["kind_fire"])
    assert np.array_equal(ferment.load(f"w.{suffix}").cells(), expected.cells())
    mine.unlink()
    with pytest.raises(ferment.FermentError, match="no model file wild fire.glsl"):
        ferment.load(f"w.{suffix}")


def test_a_scenario_names_it_from_its_own_folder(mine):
    Path("sub").mkdir()
    pieces = "cells: [{at: [0, 0], picture: TF}, {at: [2, 0], rle: B!}]"
    Path("sub/a.yaml").write_text(f"model: ../{mine}\nsize: 5x1\nparameters: {{growth: 20%}}\n{pieces}")
    write_scenario(to_scenario(spec("sub/a.yaml")), Path("b.yaml"))
    for name in ("sub/a.yaml", "b.yaml"):
        world = ferment.load(name)
        assert (world.cells().tolist(), world.parameters["growth"]) == ([[TREE, FIRE, FIRE, 0, 0]], 0.2)
    Path("b.yaml").write_text("model: falling-sand")
    assert spec("b.yaml").setup.topology == "plane"
    Path("b.yaml").write_text("size: 9\nmodel: gone.glsl")
    assert "b.yaml, line 2: there is no model file gone.glsl" in cli("run", "b.yaml", "--steps", 0).err


def test_a_checkpoint_resumes_under_its_own_text_only(mine):
    command = "run", mine, *OPTIONS, "--checkpoint", "c.ferment", "--steps"
    assert cli(*command, 4).status == 0
    assert "at generation 4" in cli(*command, 9).err
    expected = ferment.load(mine, size=(33, 21), seed=1, lightning=0.02)
    expected.step(9)
    assert whole_state(ferment.load("c.ferment")) == whole_state(expected)
    edit_file(mine, "0.6 * me", "0.5 * me")
    assert "another text of the model" in cli(*command, 12).err


def test_a_sweep_carries_the_text_and_takes_any_names(tmp_path):
    header = "size: 5x3\nfields: {sum: {type: int}}\nparameters: {steps: {type: int}, settings: 1, on: {type: bool}}"
    code = "void update(inout Cell me) { me.sum += on ? steps : 0; }\nint outcome(Cell me) { return me.sum; }"
    path = write(tmp_path, header + "\ncounts: [outcome]", code)
    (tmp_path / "s.yaml").write_text("source: mine.glsl\nsteps: 2\nvary: {steps: [3, 4], on: [no, yes]}")
    command = "sweep", tmp_path / "s.yaml", "--out", tmp_path / "out", "--workers", 1
    assert cli(*command).status == 0
    rows = list(csv.DictReader((tmp_path / "out/runs.csv").read_text().splitlines()))
    found = [(row["parameter_steps"], row["steps"], row["final_outcome"]) for row in rows]
    assert found == [("3", "2", "0"), ("3", "2", "90"), ("4", "2", "0"), ("4", "2", "120")]
    assert "4 of 4 runs are already" in cli(*command).err
    edit_file(path, "+=", "-=")
    assert "another text of the model" in cli(*command).err


def test_new_writes_a_model_that_runs_and_overwrites_nothing(mine):
    assert cli("new", "first").status == 0
    assert ferment.load("first.glsl", size=33, density=0.5).stats()["population"] > 400
    assert cli("new", "second.glsl", "--from", "ising").status == 0
    assert json.loads(cli("info", "second.glsl", "--json").out)["counts"] == ["magnetisation"]
    assert (cli("new", mine).status, mine.read_text()) == (2, WILDFIRE.read_text())
    assert "Revolution is no model file" in cli("new", "third.glsl", "--from", "revolution").err


TALLY = (
    "fields: {level: {type: float, range: [0, 2]}, sum: {type: int64}, debt: {type: int64, default: -1099511627776}}",
    "void update(inout Cell me) { me.level = at(0, 1).level; me.sum = at(1, -1).debt; me.debt = me.sum.yx; }",
    """def update(me, given):
    me.level = given.at(0, 1).level
    me.sum = given.at(1, -1).debt
    me.debt = me.sum << 32 | (me.sum >> 32 & 0xFFFFFFFF)""",
)


def test_floats_and_wide_integers_keep_every_bit(engine, tmp_path):
    random = np.random.default_rng(1)
    levels, debts = random.normal(size=(5, 7)).astype(np.float32), random.integers(-(2**63), 2**63, (5, 7))
    world = paired(write(tmp_path, *TALLY), cells=levels, engine=engine)
    assert world.stats()["debt_mean"] == -(2**40)
    world.paint(0, 0, debts, field="debt")
    world.save(tmp_path / "w.ferment")
    loaded = ferment.load(tmp_path / "w.ferment")
    assert checksum(loaded.cells(), loaded.field("debt")) == checksum(levels, debts)
    assert world.stats()["debt_mean"] == sum(debts.ravel().tolist()) / 35
    assert ferment.verify(world, 3) is None
    with pytest.raises(ferment.FermentError, match=r"\.ferment"):
        world.save(tmp_path / "w.rle")
    assert cli("run", tmp_path / "w.ferment", "--steps", 10**9, "--out", tmp_path / "w.rle").status == 2


def test_an_amount_is_drawn_along_the_palette_or_by_the_models_own_function(tmp_path):
    def drawn(code):
        world = paired(write(tmp_path, TALLY[0], TALLY[1] + code, TALLY[2]), cells=[[0, 1, 2]])
        return [world.image((90, 30), "no-glow").getpixel((x, 15)) for x in (15, 45, 75)]

    ramp = drawn("")
    assert sum(ramp[0]) < sum(ramp[1]) < sum(ramp[2])
    colours = drawn("vec3 color(Cell me) { return vec3(me.level / 2.0, 0.0, 1.0); }")
    assert np.allclose(colours, [(0, 0, 255), (128, 0, 255), (255, 0, 255)], atol=1)
