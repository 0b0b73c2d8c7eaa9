"""Paths on their way in, and text on its way out."""

import subprocess
import sys

import pytest

from ferment.util.errors import printable
from tests.support import cli, python


def shell(command, folder):
    script = f'ferment() {{ "{sys.executable}" -m ferment "$@"; }}; {command}'
    return subprocess.run(["sh", "-c", script], cwd=folder, capture_output=True, text=True, timeout=120)


def test_every_path_may_start_at_home(tmp_path, monkeypatch):
    (home := tmp_path / "home").mkdir()
    (home / "piece.rle").write_text("3o!")
    (home / "s.yaml").write_text("size: 9\ncells: {file: ~/piece.rle}")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.chdir(tmp_path)
    words = "~/s.yaml --steps 1 --out=~/a.rle --stats=~/a.csv --record=~/a.png --checkpoint=~/a.ferment"
    assert cli("run", *words.split()).status == 0
    assert ([path.name for path in tmp_path.iterdir()], len(list(home.glob("a.*")))) == (["home"], 4)


def test_text_is_shown_as_typed_but_for_control_characters():
    typed = "実験\u3000一 می\u200cشود 👩\u200d🔬 1\u00a0000"
    assert printable(typed + "\x1b\x9b\u202e\udc80") == typed + "\\x1b\\x9b\\u202e\\udc80"


def test_output_that_cannot_hold_a_character_gets_an_escape(tmp_path):
    (tmp_path / "a.rle").write_text("#C 実 a\n3o!", "utf-8")
    result = python("-m", "ferment", "info", tmp_path / "a.rle", PYTHONIOENCODING="cp1252")
    assert (result.returncode, result.stdout.splitlines()[-1]) == (0, "comments    \\u5b9f a")


def test_statistics_on_standard_output_join_what_is_there(tmp_path):
    (tmp_path / "log.txt").write_text("earlier\n")
    shell("ferment run glider --steps 2 --stats /dev/stdout --checkpoint c.ferment --json >> log.txt", tmp_path)
    starts = [line[:7] for line in (tmp_path / "log.txt").read_text().splitlines()]
    assert starts == ["earlier", "model,g", "life,0,", "life,1,", "life,2,", '{"model']


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("ferment info glider > /dev/full", 1, "error: standard output: cannot write: No space left on device."),
        ("ferment --help > /dev/full", 1, "error: No space left on device."),
        ('mkdir a; cd a; rmdir "$PWD"; ferment run glider --steps 1 --out a.rle', 2, "working folder has been deleted"),
    ],
)
def test_a_broken_setting_gives_one_line(command, status, message, tmp_path):
    result = shell(command, tmp_path)
    assert (result.returncode, message in result.stderr, result.stderr.count("\n")) == (status, True, 1), result.stderr


def test_flags_are_shown_with_no_value():
    assert "bool" not in cli("run", "--help").out.lower() and "--watch" in cli("run", "--help").out


def test_set_reads_whole_numbers():
    assert "limit of 40 a side" in cli("run", "gosper-gun", "--steps", 900, "--set", "max_size=40").err


def test_a_world_with_no_red_stays_undecided_and_says_so():
    result = cli("run", "revolution", "--size", 32, "--seed", 2, "--steps", 3, "--json")
    assert '"generation": 3' in result.out and '"outcome": null' in result.out
    assert "warning: this world has no RED" in result.err


def test_wayland_without_xwayland_is_named():
    result = python("-m", "ferment", DISPLAY=None, WAYLAND_DISPLAY="wayland-9", XDG_SESSION_TYPE="wayland")
    assert (result.returncode, "needs XWayland" in result.stderr, result.stderr.count("\n")) == (1, True, 1)


def test_ctrl_c_while_loading_ends_it_quietly():
    code = """
import runpy, signal, sys
sys.addaudithook(lambda event, details: event == "import" and details[0] == "numpy" and signal.raise_signal(2))
runpy.run_module("ferment", run_name="__main__")
"""
    result = python("-c", code, "list")
    assert (result.returncode, result.stdout, result.stderr) == (-2, "", "")


def test_watching_in_a_terminal_with_no_block_characters():
    result = python("-m", "ferment", "run", "block", "--steps", 1, "--watch", PYTHONIOENCODING="cp1252")
    assert "##" in result.stderr and "\\u" not in result.stderr
