import csv
import json
import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest

import ferment
from tests.support import cli, python, require_mesa, running, wait_until

NO_DISPLAY = {"DISPLAY": None, "WAYLAND_DISPLAY": None}


def read_rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def test_run_writes_its_results(tmp_path, engine):
    out, stats = tmp_path / "out.rle", tmp_path / "stats.csv"
    options = "--size", "33x21", "--seed", 5, "--density", "40%", "--set", "rule=B36/S23", "--engine", engine
    result = cli("run", *options, "--steps", 25, "--every", 10, "--out", out, "--stats", stats, "--json")
    world = ferment.life("B36/S23", size=(33, 21), seed=5, density=0.4)
    world.step(25)
    printed = json.loads(result.out)
    assert printed.pop("seconds") > 0
    assert (result.status, result.err, printed) == (0, "", world.stats())
    assert (ferment.load(out).cells() == world.cells()).all()
    rows = read_rows(stats)
    assert [row["generation"] for row in rows] == ["0", "10", "20", "25"]
    assert int(rows[-1]["population"]) == printed["population"]


def test_ctrl_c_still_writes_what_there_is(tmp_path):
    options = "--size 64 --seed 1 --steps 1000000000 --every 8 --out out.rle --stats stats.csv --json"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with running("run", *options.split(), "--checkpoint", "run.ferment", cwd=tmp_path, **pipes) as process:
        wait_until((tmp_path / "run.ferment").exists, process)
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=60)
    generation = json.loads(out)["generation"]
    assert process.returncode == 1
    assert f"Interrupted at generation {generation}" in err
    assert int(read_rows(tmp_path / "stats.csv")[-1]["generation"]) == generation > 0
    world = ferment.life(size=64, seed=1)
    world.step(generation)
    assert (ferment.load(tmp_path / "out.rle").cells() == world.cells()).all()


def test_info_keeps_users_text_as_text(tmp_path):
    path = tmp_path / "a.rle"
    path.write_text("#CXRLE Gen=7\n#C [bold]hi\x1b[2J\nx = 9, y = 9, rule = 23/3:T20\n$b3o!")
    facts = {"format": "RLE", "width": 3, "height": 1, "population": 3, "rule": "B3/S23:T20,20", "generation": 7}
    assert json.loads(cli("info", path, "--json").out) == {**facts, "comments": ["[bold]hi\x1b[2J"]}
    assert "[bold]hi\\x1b[2J" in cli("info", path).out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run --steps 1 --rule B9", "at most 8"),
        ("run --steps 1 --set density", "NAME=VALUE"),
        ("run --steps 1 --size 9999999", "limit is"),
        ("run --steps 1 --shaders nowhere", "no such shader folder"),
        ("run --steps 1000000000 --out a.xyz", "suffix picks the format"),
        ("run --steps 1000000000 --stats no/a.csv", "does not exist"),
        ("run --steps 1 --out a.rle --stats a.rle", "two outputs"),
        ("run missing.rle --steps 1", "missing.rle: no such file"),
        ("verfy", 'Did you mean "verify"'),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = cli(*arguments.split())
    assert (result.status, result.out, list(tmp_path.iterdir())) == (2, "", [])
    assert message in result.err


@pytest.mark.parametrize(
    ("system", "renderer", "advice"),
    [
        ("win32", "Intel(R) UHD Graphics 630", "Display > Graphics"),
        ("linux", "Mesa Intel(R) UHD Graphics 630", "__NV_PRIME_RENDER_OFFLOAD=1"),
        ("linux", "NVIDIA GeForce RTX 4060", None),
        ("darwin", "Apple M2", None),
    ],
)
def test_doctor_says_how_to_reach_a_laptops_other_gpu(system, renderer, advice, monkeypatch, on_device):
    on_device()  # which is then not measured
    monkeypatch.setattr("ferment.cli.doctor.sys", SimpleNamespace(platform=system))
    monkeypatch.setattr("ferment.cli.doctor.renderer_name", lambda: renderer)
    monkeypatch.setattr("ferment.cli.doctor.self_test", list)
    said = cli("doctor").out
    assert advice in said if advice else "other GPU" not in said


@pytest.mark.slow
def test_doctor_passes_with_no_display():
    result = python("-m", "ferment", "doctor", **NO_DISPLAY)
    assert result.returncode == 0
    assert "passed" in result.stdout and "measured, and kept in" in result.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_the_window_with_no_display_names_the_other_command():
    result = python("-m", "ferment", **NO_DISPLAY)
    assert result.returncode == 1
    assert "ferment run" in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.slow
def test_an_old_opengl_gets_advice_that_works(display):
    require_mesa()
    old = {"MESA_GL_VERSION_OVERRIDE": "2.1", "DISPLAY": display}
    for arguments in (["run", "--steps", 1], ["doctor"], []):
        result = python("-m", "ferment", *arguments, **old)
        assert result.returncode == 1
        assert "apt install" in result.stdout + result.stderr
        assert "Traceback" not in result.stderr
    assert python("-m", "ferment", "run", "--steps", 1, "--size", 9, "--engine", "reference", **old).returncode == 0
