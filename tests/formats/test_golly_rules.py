"""The rule files of an installed Golly, and tables that Golly reads although they have mistakes."""

import os
import subprocess
import warnings
from pathlib import Path

import numpy as np
import pytest

import ferment
from ferment.models.life.rules.tables import golly
from tests.formats.test_rule_files import DOT, GROWN, TREE, after_a_step
from tests.models.life.tables import SPREADING
from tests.support import cli, from_text, require

REPORTED = Path(__file__).parent / "reported"
WRONG = SPREADING.replace("010002", "010001")


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """One on which Golly is only where a test puts it."""
    monkeypatch.delenv(golly.VARIABLE)
    monkeypatch.setattr(golly, "USUAL_PARENTS", ("~",))
    for name, folder in {"HOME": "home", "XDG_DATA_DIRS": "share", "PATH": "bin"}.items():
        monkeypatch.setenv(name, str(tmp_path / folder))
    return tmp_path


@pytest.mark.parametrize(
    "folder", ["share/golly/Rules", "home/.golly/Rules", "home/golly-5.0-gtk/Rules", "bin/Rules", "mine", "g/Rules"]
)
def test_gollys_folders_are_searched_unasked(folder, machine):
    write(machine / "bin/bgolly", "").chmod(0o755)
    write(machine / "home/.golly/GollyPrefs", f"show_tips=1\r\nuser_rules={machine / 'mine'}/\r\n")
    pattern = write(machine / "g/Patterns/Loops/dot.rle", DOT)
    refusals = [cli("info", pattern), cli("run", pattern, "--steps", 0)]
    assert [each.status for each in refusals] == [2, 2]
    assert refusals[0].err == refusals[1].err
    write(machine / folder / "Spreading.rule", SPREADING)
    assert cli("info", pattern).status == 0
    assert after_a_step(ferment.load(pattern, engine="reference")) == GROWN


def test_the_users_own_rules_come_before_gollys_and_a_name_alone_finds_them(machine):
    write(machine / "share/golly/Rules/Spreading.rule", WRONG)
    write(machine / "home/.golly/Rules/Spreading.rule", SPREADING)
    assert after_a_step(ferment.life("spreading", cells=[[1]], topology="open", engine="reference")) == GROWN


def test_gollys_tables_come_after_all_others(tmp_path, monkeypatch):
    monkeypatch.setenv(golly.VARIABLE, f"{tmp_path / 'none'}{os.pathsep}{tmp_path / 'golly'}")
    for name in ("Spreading", "WireWorld", "Caterpillars", "Life"):
        write(tmp_path / f"golly/{name}.rule", WRONG)
    write(tmp_path / "golly/JvN29.rule", "@RULE JvN29\n@COLORS\n1 255 0 0")
    for name, rule in {"WireWorld": "WireWorld", "Caterpillars": "124567/378/4", "Life": "B3/S23"}.items():
        assert ferment.life(name, size=4, engine="reference").parameters["rule"] == rule
    with pytest.raises(ferment.FermentError, match="cannot run von Neumann's"):
        ferment.life("JvN29")
    assert after_a_step(from_text(tmp_path, DOT, engine="reference")) != GROWN
    write(tmp_path / "Spreading.rule", SPREADING)
    assert after_a_step(from_text(tmp_path, DOT, engine="reference")) == GROWN


@pytest.mark.parametrize(
    ("name", "guess"),
    [
        ("Langtons-Ant", ""),
        ("Devore", ""),
        ("Banks-I", ""),
        ("2Way.v1", ""),
        ("WireWrld", "WireWorld"),
        ("HiLife", "HighLife"),
    ],
)
def test_a_missing_table_always_names_its_file_and_only_a_slip_gets_a_guess(name, guess):
    with pytest.raises(ferment.FermentError, match=f"put {name}.rule beside the file") as refusal:
        ferment.life(name)
    assert str(refusal.value).partition('Did you mean "')[2].partition('"')[0] == guess


def test_the_reported_stray_bracket():
    with pytest.warns(ferment.FermentWarning, match=r'Ember.rule, line 6: "\)" does not belong here'):
        world = ferment.load(REPORTED / "table_stray_bracket.rle")
    world.step(5)
    assert world.stats()["population"] == 17


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (SPREADING.replace("n_states:3", "n_states:3;"), 'line 3: ";"'),
        (SPREADING.replace("010002", "010002 born"), 'line 6: "born"'),
        (SPREADING.replace("010002", "0,1.,0,0,0,2,1,1"), 'line 6: "1,1" .* 1 more'),
        (SPREADING.replace("010002", "0,1,0,0,0,2 is born"), 'line 6: "is born"'),
        (SPREADING + "n_states:3\nneighborhood:vonNeumann\n@icons\nXPM", None),
        (SPREADING.replace("@RULE Spreading", "Some words."), None),
        (SPREADING.replace("@RULE Spreading", "@RULE Spreading: my rule"), None),
        (f"Here it is:\n```text\n{SPREADING}```\nEnjoy!", None),
    ],
    ids=range(8),
)
def test_slips_that_golly_passes_over(text, warning, tmp_path):
    write(tmp_path / "Spreading.rule", text)
    with pytest.warns(ferment.FermentWarning, match=warning) if warning else warnings.catch_warnings(action="error"):
        assert after_a_step(from_text(tmp_path, DOT, engine="reference")) == GROWN


def test_a_stray_character_in_a_trees_heading():
    with pytest.warns(ferment.FermentWarning, match='line 3: ";"'):
        assert ferment.life(TREE.replace("states=2", "states=2;"), cells=[[1]], size=3).cells().sum() == 1


@pytest.mark.filterwarnings("ignore::ferment.FermentWarning")
def test_whatever_bgolly_reads_of_a_damaged_table_runs_alike(tmp_path):
    table = (REPORTED / "Ember.rule").read_text().replace(")", "}")
    start = write(tmp_path / "start.rle", (REPORTED / "table_stray_bracket.rle").read_text())
    rng = np.random.default_rng(7)
    read_by_golly = 0
    for _ in range(400):
        place = rng.integers(table.index("n_states"), len(table))
        damaged = table[:place] + rng.choice([*"),.;:]}{=-+ x'", ",1", " 2"]) + table[place + rng.integers(2) :]
        write(tmp_path / "Ember.rule", damaged)
        (theirs := tmp_path / "theirs.rle").unlink(missing_ok=True)
        command = [require("bgolly"), "-a", "RuleLoader", "-s", f"{tmp_path}/", "-m", "4", "-o", theirs, start]
        if subprocess.run(command, capture_output=True).returncode or not theirs.exists():
            continue
        read_by_golly += 1
        world = ferment.load(start, engine="reference")
        world.step(4)
        assert world.cells().tolist() == ferment.load(theirs, engine="reference").cells().tolist(), damaged
    assert read_by_golly > 50
