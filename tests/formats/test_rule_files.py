"""Finding .rule files, reading them as people write them, and taking them along."""

import json
import pickle
import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ferment
from ferment.formats.documents.scenario import write_scenario
from ferment.models.life.rules.tables import merging
from ferment.sources import to_scenario
from tests.formats.test_inputs import SNIPPETS
from tests.models.life.tables import SPREADING, random_table, random_tree
from tests.study.sweeps import plan_of, rows_of, run_here, sweep_file
from tests.support import cli, from_text, spec, whole_state

DOT = "x = 1, y = 1, rule = Spreading\nA!\n"
GROWN = [[0, 2, 0], [2, 1, 2], [0, 2, 0]]
HEAD = "@RULE Bad\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n"
TREE = "@RULE Bad\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3\n"


def after_a_step(world):
    world.step()
    assert world.parameters["rule"] == world.stats()["rule"] == "Spreading"
    return world.cells().tolist()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("Spreading.rule", SPREADING.encode()),
        ("spreading.RULE", SPREADING.replace("\n", "\r\n").encode("utf-16")),
        ("Spreading.rule", b"\xef\xbb\xbf\n" + SPREADING.replace(":", " : ").replace("\n0", " # \xe9\n\t0").encode()),
        ("Spreading.rule", SPREADING.replace("010002", "var a={1} \n0, a, 0, {0}, 0, 2;").encode()),
        ("Spreading.table", SPREADING.partition("@TABLE\n")[2].encode()),
    ],
)
def test_a_table_beside_the_pattern(name, content, tmp_path):
    (tmp_path / name).write_bytes(content)
    assert after_a_step(from_text(tmp_path, DOT, engine="reference")) == GROWN


@pytest.mark.parametrize("text", [DOT + SPREADING, SPREADING + "\n" + DOT, f"[code]{DOT}\n{SPREADING}[/code]"])
def test_a_table_inside_the_pattern_comes_first(text, tmp_path):
    (tmp_path / "Spreading.rule").write_text(SPREADING.replace("010002", "010001"))
    world = from_text(tmp_path, text, engine="reference")
    world.set(rule="Life")
    world.set(rule="Spreading")
    assert after_a_step(world) == GROWN


def test_a_rule_folder(tmp_path):
    folder = tmp_path / "Rules"
    folder.mkdir()
    (folder / "Spreading.rule").write_text(SPREADING)
    with pytest.raises(ferment.FermentError, match="line 1: .* put Spreading.rule beside the file, or .*--rule-folder"):
        from_text(tmp_path, DOT)
    assert after_a_step(from_text(tmp_path, DOT, rule_folder=folder)) == GROWN
    assert "population 5" in " ".join(
        cli("run", tmp_path / "pattern.rle", "--steps", 1, "--rule-folder", folder).out.split()
    )
    assert (
        json.loads(cli("info", tmp_path / "pattern.rle", "--json", "--rule-folder", folder).out)["rule"] == "Spreading"
    )
    world = ferment.life(cells=[[1]], topology="open", rule_folder=folder)
    world.set(rule="Spreading")
    assert after_a_step(world) == GROWN
    assert after_a_step(ferment.life(str(folder / "Spreading.rule"), cells=[[1]], topology="open")) == GROWN
    assert ferment.load(folder / "Spreading.rule", size=9).cells().max() == 2
    assert json.loads(cli("info", folder / "Spreading.rule", "--json").out)["states"] == 3
    with ferment.batch("life", rule=["Spreading", "Life"], size=9, rule_folder=folder) as worlds:
        assert worlds.stats()["rule"].tolist() == ["Spreading", "B3/S23"]
    with pytest.raises(ferment.FermentError, match="Nowhere: no such folder"):
        ferment.life(rule_folder=tmp_path / "Nowhere")


@pytest.mark.parametrize(
    ("name", "rule"), [("Life", "B3/S23"), ("LifeHistory", "B3/S23"), ("Worms", "Worms"), ("OddHistory", "OddHistory")]
)
def test_which_names_a_file_may_take(name, rule, tmp_path):
    (tmp_path / f"{name}.rule").write_text(SPREADING.replace("Spreading", name))
    assert from_text(tmp_path, DOT.replace("Spreading", name), engine="reference").parameters["rule"] == rule


def test_a_file_of_colours_alone_leaves_a_built_in_table_running(tmp_path):
    (tmp_path / "WireWorld.rule").write_text("@RULE WireWorld\n@COLORS\n1 0 0 0\n")
    assert from_text(tmp_path, "x = 3, y = 1, rule = WireWorld\nABC!").cells().tolist() == [[1, 2, 3]]


@pytest.mark.parametrize("name", ["w.ferment", "w.rle", "w.yaml", "pickle"])
def test_what_is_saved_carries_the_table(name, tmp_path):
    (home := tmp_path / "home").mkdir()
    (home / "Spreading.rule").write_text(SPREADING)
    world = from_text(home, DOT, engine="reference")
    pickled = pickle.dumps(world)
    if name == "w.yaml":
        write_scenario(to_scenario(spec(home / "pattern.rle")), tmp_path / name)
    elif name != "pickle":
        world.save(tmp_path / name)
    shutil.rmtree(home)
    assert after_a_step(pickle.loads(pickled) if name == "pickle" else ferment.load(tmp_path / name)) == GROWN


def test_an_event_changes_to_a_table_even_after_a_snapshot(tmp_path):
    (tmp_path / "Spreading.rule").write_text(SPREADING)
    (tmp_path / "s.yaml").write_text("size: 21x9\nseed: 1\nevents: [{step: 2, set: {rule: Spreading}}]")
    world = ferment.load(tmp_path / "s.yaml")
    world.save(tmp_path / "s.ferment")
    (tmp_path / "Spreading.rule").unlink()
    again = ferment.load(tmp_path / "s.ferment")
    assert again._simulation.script.events[0].words == "rule Spreading"
    for each in (world, again):
        each.step(3)
    assert (whole_state(again), world.cells().max()) == (whole_state(world), 2)


def test_a_checkpoint_and_a_sweep_refuse_a_changed_table(tmp_path):
    (table := tmp_path / "Spreading.rule").write_text(SPREADING)
    run = "run", "--rule", table, "--size", 9, "--seed", 1, "--checkpoint", tmp_path / "c.ferment", "--steps"
    text = "source: life\nsize: 9\nsteps: 2\nseed: 1\nvary: {rule: [Spreading, Life]}"
    assert (cli(*run, 2).status, cli(*run, 4).status) == (0, 0)
    run_here(plan_of(tmp_path, text), tmp_path / "out")
    assert json.loads((tmp_path / "out/manifest.json").read_text())["experiment"]["tables"] == [SPREADING]
    table.write_text(SPREADING.replace("010002", "010001"))
    assert "another text of its rule table" in cli(*run, 6).err
    with pytest.raises(ferment.FermentError, match="another text of a rule table"):
        run_here(plan_of(tmp_path, text), tmp_path / "out")


def test_workers_get_the_table_and_not_its_path(tmp_path):
    (folder := tmp_path / "Rules").mkdir()
    (folder / "Spreading.rule").write_text(SPREADING)
    (tmp_path / "dot.rle").write_text(DOT)
    text = "source: dot.rle\nsteps: 1\nrule_folder: Rules\n"
    text += "points: [{name: own}, {rule: Spreading, topology: plane}, {rule: Life}]"
    plan = plan_of(tmp_path, text)
    shutil.move(folder, tmp_path / "Moved")
    run_here(pickle.loads(pickle.dumps(plan)), tmp_path / "here")
    assert [row["final_population"] for row in rows_of(tmp_path / "here/runs.csv")] == ["5", "5", "0"]
    path = sweep_file(tmp_path, text.replace("rule_folder: Rules\n", ""))
    runs = ferment.sweep(path, tmp_path / "out", workers=1, engine="reference", rule_folder=tmp_path / "Moved")
    assert (runs["final_population"].tolist(), runs["rule"][1]) == ([5, 5, 0], "Spreading")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("@RULE Bad\n@COLORS\n", "line 1: .* neither a @TABLE nor a @TREE"),
        ("@RULE Bad\n@TABLE\nn_states:3\n000000", 'line 4: .* "neighborhood:" and "symmetries:"'),
        (HEAD.replace(":3", ":300"), "line 3: n_states must be from 2 to 256"),
        (HEAD.replace("vonNeumann", "Margolus"), 'line 4: .* no neighborhood "Margolus"'),
        (HEAD.replace("none", "rotate8"), 'line 5: .* no symmetries "rotate8" here. Did you mean "rotate4"'),
        (HEAD + "00001", "line 6: .* has 6 entries, .* has 5"),
        (HEAD + "000003", "line 6: there is no state 3"),
        (HEAD + "0,a,0,0,0,1", 'line 6: "a" is neither a state nor a variable'),
        (HEAD + "var a={1,2}\n0,1,0,0,0,a", 'line 7: the new state "a" must'),
        (HEAD + "var a={}", "line 6: a variable needs some states"),
        (TREE[:-6], "line 9: num_nodes is 5, and the tree has 4"),
        (TREE.replace("3 1 1", "3 0 1"), "line 8: 0 is no node of depth 2"),
        (TREE.replace("1 0 1", "1 0 2"), "line 6: 2 is no state"),
        (TREE.replace("5 3 3", "4 2 2"), "line 10: the last node must be the root"),
        (TREE.replace("=5", "=999999999"), "line 2: .* the limit is 8,388,608"),
    ],
)
def test_a_fault_is_named_with_its_line(text, message, tmp_path):
    (tmp_path / "Bad.rule").write_text(text)
    with pytest.raises(ferment.FermentError, match=f"Bad.rule, {message}"):
        from_text(tmp_path, "x = 1, y = 1, rule = Bad\nA!")


def test_a_fault_inside_a_pattern_is_on_that_files_line(tmp_path):
    with pytest.raises(ferment.FermentError, match="pattern.rle, line 8: there is no state 3"):
        from_text(tmp_path, "x = 1, y = 1, rule = Bad\nA!\n" + HEAD + "000003")


def test_a_table_that_would_expand_too_far_is_refused(monkeypatch):
    every = "{" + ",".join(map(str, range(256))) + "}"
    lines = [f"var {name}={every}" for name in "abcd"] + ["0,a,a,b,b,c,c,d,d,1"]
    text = "@RULE Huge\n@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:permute\n" + "\n".join(lines)
    with pytest.raises(ferment.FermentError, match="line 10: .* has 10,823,317,585,920 transitions .* limit is 78,125"):
        ferment.life(text)
    monkeypatch.setattr(merging, "MAX_BRANCHES", 100)
    with pytest.raises(ferment.FermentError, match="line 2: this table would pass the limit"):
        ferment.life(random_table(np.random.default_rng(7), "Moore", "rotate4", 7))


def test_von_neumanns_rules_are_refused_by_name(tmp_path):
    with pytest.raises(ferment.FermentError, match='"Nobili32": Ferment cannot run von Neumann'):
        from_text(tmp_path, "x = 1, y = 1, rule = Nobili32\nA!")


WHOLE = [
    random_table(np.random.default_rng(1), "vonNeumann", "rotate4", 3) + "@COLORS\n1 2 3 4\n@NAMES\n1 one",
    random_tree(np.random.default_rng(1), 4, 2),
]


@pytest.mark.filterwarnings("ignore:.*does not belong here")
@settings(max_examples=300)
@given(st.sampled_from(WHOLE), st.lists(st.tuples(st.floats(0, 1), st.integers(0, 3), SNIPPETS), max_size=3))
def test_a_mutated_table_runs_or_is_refused(tmp_path, text, mutations):
    data = text.encode()
    for where, cut, snippet in mutations:
        start = int(where * len(data))
        data = data[:start] + snippet + data[start + cut :]
    (tmp_path / "m.rule").write_bytes(data)
    try:
        world = ferment.load(tmp_path / "m.rule", size=5, engine="reference")
    except ferment.FermentError as error:
        assert "m.rule, line" in str(error) and len(str(error)) < 600
    else:
        world.step()
        assert world.cells().max() < world._simulation.states
