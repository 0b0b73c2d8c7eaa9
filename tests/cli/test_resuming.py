"""A checkpoint knows its own run, and never passes a row or a picture that is not on disk."""

import errno
import json
import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ferment
from ferment.study.outputs.checkpoint import Checkpoints
from ferment.util import files
from ferment.view.film_files import recorded_pictures
from tests.study.sweeps import rows_of
from tests.support import cli

SOUP = "--size 33x21 --seed 1"


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    (folder := tmp_path / "it's here").mkdir()
    monkeypatch.chdir(folder)


@pytest.fixture
def saving_at_every_stop(monkeypatch):
    monkeypatch.setattr(Checkpoints, "due", True)


def run(words):
    return cli("run", *words.split())


def pictures(name):
    return [picture.tobytes() for picture in recorded_pictures(Path(name))]


def refuse(patch, name, error, after):
    """Let the file be replaced only so many times."""
    replace, allowed = Path.replace, iter(range(after))

    def replace_or_fail(scratch, target):
        if target.name == name and next(allowed, None) is None:
            raise error
        return replace(scratch, target)

    patch.setattr(Path, "replace", replace_or_fail)


def test_rows_that_a_full_disk_refused_are_written_on_resuming():
    words = f"{SOUP} --engine reference --stats s.csv --checkpoint c.ferment --steps"
    run(f"{words} 50")
    failed = subprocess.run(
        [sys.executable, "-m", "ferment", "run", *words.split(), "400"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
    )
    assert (failed.returncode, ferment.load("c.ferment").generation <= len(rows_of(Path("s.csv")))) == (1, True)
    assert run(f"{words} 400").status == 0
    assert [int(row["generation"]) for row in rows_of(Path("s.csv"))] == list(range(401))


@pytest.mark.parametrize("name", ["s.csv", "r.gif"])
def test_a_checkpoint_stays_where_an_output_failed(name, monkeypatch, saving_at_every_stop):
    run(f"{SOUP} --steps 0 --out w.rle")
    flag = "--stats" if name == "s.csv" else "--record"
    words = f"w.rle --seed 1 --steps 9 {flag}"
    run(f"{words} whole{name}")
    words = f"{words} {name} --checkpoint c.ferment --out w.rle"
    with monkeypatch.context() as patch:
        refuse(patch, name, OSError(errno.ENOSPC, "No space left on device"), after=4)
        assert run(words).status == 1
    assert (ferment.load("c.ferment").generation, ferment.load("w.rle").generation) == (4, 0)
    result = run(words)
    assert (result.status, "warning" in result.err, ferment.load("w.rle").generation) == (0, False, 9)
    read = pictures if name == "r.gif" else lambda name: Path(name).read_text()
    assert read(name) == read(f"whole{name}")


@pytest.mark.parametrize("name", ["r.gif", "r.mp4"])
def test_a_killed_run_keeps_its_pictures(name, monkeypatch, saving_at_every_stop):
    class Killed(BaseException):
        pass

    def save_and_die(checkpoints, simulation, progress, save=Checkpoints.save):
        save(checkpoints, simulation, progress)
        if simulation.generation == 6:
            raise Killed

    words = f"{SOUP} --steps 9 --every 2 --frame 66x42 --look no-glow --fps 30 --record"
    run(f"{words} whole{name}")
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Checkpoints, "save", save_and_die)
        run(f"{words} {name} --checkpoint c.ferment")
    assert len(pictures(name)) == 3
    assert "warning" not in run(f"{words} {name} --checkpoint c.ferment").err
    found, expected = pictures(name), pictures(f"whole{name}")
    differences = [[sum(abs(a - b) for a, b in zip(x, y, strict=True)) for y in expected] for x in found]
    assert [row.index(min(row)) for row in differences] == list(range(6))
    assert name == "r.mp4" or found == expected


def test_a_run_resumes_from_files_that_were_saved_beside_ones_in_use(monkeypatch, saving_at_every_stop):
    words = f"{SOUP} --stats s.csv --record r.gif --frame 33 --checkpoint c.ferment --steps"
    monkeypatch.setattr(files, "RETRY_PAUSES", ())
    with monkeypatch.context() as patch:
        for name in ("s.csv", "r.gif"):
            refuse(patch, name, PermissionError(13, "Access is denied"), after=2)
        assert run(f"{words} 5").status == 0
    assert run(f"{words} 8").status == 0
    assert (len(rows_of(Path("s.csv"))), len(pictures("r.gif"))) == (9, 9)


def test_a_pipe_gets_each_row_once():
    command = [sys.executable, "-m", "ferment", "run", *SOUP.split(), "--engine", "reference", "--steps", "5", "--json"]
    done = subprocess.run([*command, "--stats", "/dev/stdout", "--checkpoint", "c.ferment"], capture_output=True)
    assert [line.split(b",")[1] for line in done.stdout.splitlines()[:-1]] == b"generation 0 1 2 3 4 5".split()


@pytest.mark.parametrize("earlier_stats", ["--stats e.csv", ""])
def test_a_run_takes_its_own_rows_after_an_event_has_set_the_rule(earlier_stats):
    Path("e.yaml").write_text("size: 32\nseed: 1\nevents:\n- {step: 5, set: {rule: B36/S23}}\n")
    run("e.yaml --steps 10 --stats e.csv")
    run(f"e.yaml --steps 10 {earlier_stats} --checkpoint e.ferment")
    assert run("e.yaml --steps 20 --stats e.csv --checkpoint e.ferment").status == 0
    assert [row["rule"] for row in rows_of(Path("e.csv"))] == ["B3/S23"] * 5 + ["B36/S23"] * 16


@pytest.mark.parametrize("name", ["=1+1", "@SUM(1)", "-x"])
def test_a_name_is_no_formula_and_its_rows_resume(name):
    table = f"@RULE {name}\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,0\n"
    Path("p.rle").write_text(f"x = 3, y = 1, rule = {name}\n3o!\n{table}")
    words = "p.rle --engine reference --stats s.csv --checkpoint c.ferment --steps"
    run(f"{words} 1")
    Path("s.csv").write_text(Path("s.csv").read_text().replace("'", "", 1))  # as an earlier release wrote it
    assert run(f"{words} 2").status == 0
    assert [row["rule"] for row in rows_of(Path("s.csv"))] == [f"'{name}"] * 3


def test_a_model_named_like_a_formula_is_text():
    shutil.copy(ferment.load("life-cells", size=4)._simulation.model.path, "=a.glsl")
    assert json.loads(run("=a.glsl --size 4 --engine reference --steps 0 --stats s.csv --json").out)["model"] == "=a"
    assert rows_of(Path("s.csv"))[0]["model"] == "'=a"
