"""A run's outputs are checked first, fail alone, and are carried on by a resumed run."""

import csv
import gzip
import json
import os
import pty
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import ferment
from ferment.core.simulation.simulation import Simulation
from ferment.formats.snapshot.snapshot import read_source, write_snapshot
from ferment.view.film_files import recorded_pictures
from tests.support import cli, running, wait_until, whole_state

SOUP = "--size 33x21 --seed 1"


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(words):
    return cli("run", *words.split())


@pytest.fixture
def interrupted(monkeypatch):
    """Runs a command, with a Ctrl-C after the given generation."""

    def run_until(generation, words):
        advance = Simulation.advance

        def advance_one(simulation, limit):
            done = advance(simulation, 1)
            if simulation.generation == generation:
                signal.raise_signal(signal.SIGINT)
            return done

        with monkeypatch.context() as patch:
            patch.setattr(Simulation, "advance", advance_one)
            result = run(words)
        assert (result.status, f"Interrupted at generation {generation} " in result.err) == (1, True), result.err
        return result

    return run_until


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def rows(name):
    with Path(name).open(newline="") as file:
        return list(csv.DictReader(file))


def pictures(name):
    return [picture.tobytes() for picture in recorded_pictures(Path(name))]


# Before the first step


def test_plaintext_is_refused_before_a_run_that_would_not_fit_it():
    result = run(f"{SOUP} --rule 345/2/4 --steps 1000000000 --out x.cells --stats s.csv")
    assert (result.status, "plaintext holds two states" in result.err, files()) == (2, True, {})
    assert run(f"{SOUP} --rule 345/2/4 --steps 0 --out x.cells").status == 0
    assert run("block --rule 23/3/4 --steps 99 --out x.cells").status == 0


def test_a_world_that_outgrows_plaintext_later_is_saved_as_rle(monkeypatch):
    monkeypatch.setattr("ferment.study.outputs.final_world.PROBE_STEPS", 0)
    result = run(f"{SOUP} --rule 345/2/4 --steps 9 --out x.cells")
    assert (result.status, "saved as x.rle" in result.err, ferment.load("x.rle").generation) == (1, True, 9)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--out loop.rle", "Too many levels"),
        ("--out dangling.rle", "does not exist"),
        ("--stats /proc/version", "/proc/version: "),  # a file in a folder that not even root can write in
        ("--stats piece.part", "a part of it"),
        ("--checkpoint /dev/null", "can be read back"),
    ],
)
def test_places_that_cannot_be_written_are_refused_first(words, cause):
    Path("loop.rle").symlink_to("loop.rle")
    Path("dangling.rle").symlink_to("nowhere/a.rle")
    Path("piece.part").write_text("3o!")
    Path("s.yaml").write_text("size: 9\ncells: {file: piece.part}")
    result = run(f"s.yaml --steps 1000000000000 {words}")
    assert (result.status, cause in result.err) == (2, True), result.err


def test_options_that_do_nothing_are_reported():
    said = run("glider --steps 1 --every 5 --look light --frame 99").err
    assert [line.split()[1] for line in said.splitlines()] == ["--every", "--look", "--frame"]
    assert "written as CSV" in run("glider --steps 1 --stats s.xlsx").err


@pytest.mark.slow
def test_a_running_command_keeps_others_out_and_a_killed_one_leaves_nothing_behind():
    words = f"{SOUP} --steps 1000000000 --checkpoint c.ferment --record r.gif --frame 32"
    with running("run", *words.split()) as process:
        wait_until(Path("c.ferment").exists, process)
        wait_until(lambda: list(Path().glob(".ferment-*.gif")), process)
        for clash in ("--checkpoint c.ferment", "--record r.gif", "--out ./c.ferment"):
            result = run(f"{SOUP} --steps 1000000000 {clash}")
            assert (result.status, "another Ferment is writing" in result.err) == (2, True)
    assert run("glider --steps 1 --out g.rle").status == 0
    assert files().keys() == {"c.ferment", "r.gif", "g.rle"}


# Failures on the way


@pytest.mark.parametrize("full", ["s.csv", "e.rle", "r.gif"])
def test_one_failing_output_costs_no_other(full):
    Path(full).symlink_to("/dev/full")
    result = run(f"{SOUP} --steps 9 --stats s.csv --record r.gif --frame 99 --out e.rle --checkpoint c.ferment --json")
    error, *remarks = result.err.splitlines()
    assert (result.status, error) == (1, f"error: {full}: cannot write: No space left on device.")
    assert json.loads(result.out)["generation"] == 9
    if full == "e.rle":
        assert (ferment.load("c.ferment").generation, remarks) == (9, [])
    else:
        assert (Path("c.ferment").exists(), ["not gone past" in remark for remark in remarks]) == (False, [True])
    assert full == "s.csv" or len(rows("s.csv")) == 10
    assert full == "e.rle" or ferment.load("e.rle").generation == 9
    assert full == "r.gif" or len(pictures("r.gif")) == 10


def test_a_limit_on_file_size_keeps_the_old_files():
    words = "--size 64 --seed 1 --steps 300 --record v.mp4 --frame 200 --stats s.csv --out e.rle"
    old = {"v.mp4": b"good", "s.csv": b"good"}
    for name, content in old.items():
        Path(name).write_bytes(content)
    done = subprocess.run(
        [sys.executable, "-m", "ferment", "run", *words.split()],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192)),
        env=os.environ | {"MESA_SHADER_CACHE_DISABLE": "true", "PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, sorted(line.split()[1] for line in done.stderr.splitlines())) == (1, ["s.csv:", "v.mp4:"])
    assert (files().keys() - old.keys(), old.items() <= files().items()) == ({"e.rle"}, True)
    assert ferment.load("e.rle").generation == 300


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
@pytest.mark.slow
def test_a_kill_or_a_closed_terminal_ends_a_run_as_ctrl_c_does(number):
    words = f"{SOUP} --steps 1000000000 --every 50 --checkpoint c.ferment --out e.rle --stats s.csv --record v.mp4"
    terminal, its_end = pty.openpty()
    streams = {"stdout": its_end, "stderr": its_end, "start_new_session": True}
    with running("run", *words.split(), "--frame", 32, env=os.environ | {"TERM": "xterm"}, **streams) as process:
        os.close(its_end)
        wait_until(Path("c.ferment").exists, process)
        os.close(terminal)
        for _ in range(2):
            os.killpg(process.pid, number)
        assert process.wait(60) == 1
    last = rows("s.csv")[-1]["generation"]
    assert int(last) == ferment.load("e.rle").generation == ferment.load("c.ferment").generation > 0
    assert len(pictures("v.mp4")) == len(rows("s.csv"))


# Resuming


@pytest.mark.parametrize("source", [SOUP, "revolution --size 31 --seed 5 --past-outcome --set cluster_density=0.01"])
def test_a_resumed_run_writes_what_an_unbroken_one_does(source, interrupted):
    words = f"{source} --steps 22 --every 4 --frame 40"
    resumable = f"{words} --checkpoint c.ferment --stats s.csv.gz --record r.gif"
    interrupted(6, resumable)
    interrupted(12, resumable)
    assert run(f"{words} --stats whole.csv --record whole.gif --out whole.ferment").status == 0
    for _ in range(2):  # the second time there is nothing left to do
        result = run(resumable)
        assert (result.status, "warning" in result.err) == (0, False)
        assert gzip.decompress(files()["s.csv.gz"]) == files()["whole.csv"]
        assert pictures("r.gif") == pictures("whole.gif")
    assert whole_state(ferment.load("c.ferment")) == whole_state(ferment.load("whole.ferment"))


def test_a_video_is_carried_on_and_a_strangers_is_kept():
    words = f"{SOUP} --checkpoint c.ferment --record v.mp4 --frame 33"
    run(f"{words} --steps 5")
    run(f"{words} --steps 9")
    assert len(pictures("v.mp4")) == 10
    Path("v.mp4").write_bytes(b"another")
    assert "No steps are left" in run(f"{words} --steps 9").err
    assert "goes to v-from-9.mp4" in run(f"{words} --steps 11").err
    assert (files()["v.mp4"], len(pictures("v-from-9.mp4"))) == (b"another", 3)
    assert "goes on in v-from-9.mp4" in run(f"{words} --steps 13").err
    assert (files()["v.mp4"], len(pictures("v-from-9.mp4")), "v-from-11.mp4" in files()) == (b"another", 5, False)


def test_a_run_in_place_ends_where_it_would_have(interrupted):
    run(f"{SOUP} --steps 3 --out w.ferment")
    words = "w.ferment --checkpoint w.ferment --steps 20 --stats w.csv"
    interrupted(9, words)
    assert run(words).status == 0
    assert [int(row["generation"]) for row in rows("w.csv")] == list(range(3, 24))
    interrupted(30, words)  # once it is done, the same command begins another
    assert "A new one begins at generation 30" in run(words.replace("20", "5")).err
    assert ferment.load("w.ferment").generation == 35
    assert [int(row["generation"]) for row in rows("w.csv")] == list(range(23, 36))


def test_the_source_is_replaced_only_once_resuming_no_longer_needs_it(interrupted):
    run(f"{SOUP} --steps 0 --out w.rle")
    before, words = files()["w.rle"], "w.rle --steps 20 --checkpoint c.ferment --out w.rle"
    assert "only when the run is done" in interrupted(9, words).err
    assert files()["w.rle"] == before
    assert (run(words).status, ferment.load("w.rle").generation) == (0, 20)


@pytest.mark.parametrize("with_digest", [True, False])
@pytest.mark.parametrize("other", ["--size 33x21 --seed 2", f"{SOUP} --density 0.5", f"{SOUP} --rule B36/S23"])
def test_another_runs_statistics_are_refused(other, with_digest):
    words = f"{SOUP} --checkpoint c.ferment --stats s.csv"
    run(f"{words} --steps 9")
    if not with_digest:  # as the first release wrote it
        saved = read_source(Path("c.ferment"))
        write_snapshot(ferment.load("c.ferment")._simulation, saved.path, {"run": saved.header["run"]})
    run(f"{other} --steps 5 --stats s.csv")
    before, result = files(), run(f"{words} --steps 12")
    assert (result.status, "not the statistics" in result.err, files()) == (2, True, before)


def test_rows_that_fall_short_of_a_checkpoint_with_no_digest_are_refused():
    run(f"{SOUP} --checkpoint c.ferment --steps 9")
    run(f"{SOUP} --steps 4 --stats s.csv")
    assert "not the statistics" in run(f"{SOUP} --checkpoint c.ferment --steps 12 --stats s.csv").err


def test_rows_that_differ_only_in_the_middle_are_refused_and_missing_ones_reported():
    words = f"{SOUP} --checkpoint c.ferment --stats s.csv"
    run(f"{words} --steps 9")
    lines = Path("s.csv").read_text().splitlines()
    Path("s.csv").write_text("\n".join(lines[:4] + lines[5:]))
    assert run(f"{words} --steps 12").status == 2
    Path("s.csv").unlink()
    assert "rows from before generation 9 are missing" in run(f"{words} --steps 12").err


def test_a_rule_is_no_date_and_rows_that_spell_it_so_still_resume():
    words = f"{SOUP} --rule 12/3/4 --checkpoint c.ferment --stats s.csv"
    run(f"{words} --steps 3")
    assert ferment.life(rows("s.csv")[0]["rule"], size=8).parameters["rule"] == "12/3/4"
    Path("s.csv").write_text("\ufeff" + Path("s.csv").read_text().replace("B3/S12/C4", "12/3/4"))
    assert run(f"{words} --steps 5").status == 0
    assert [row["rule"] for row in rows("s.csv")] == ["B3/S12/C4"] * 6
