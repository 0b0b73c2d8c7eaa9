"""Sweeps on real Dask processes, on loopback."""

import json
import os
import shutil
import signal
import subprocess
import threading
from collections import Counter
from contextlib import ExitStack, contextmanager

import psutil
import pytest
from distributed import Client

import ferment
from ferment.study.sweep import worker
from tests.study.sweeps import plan_of, rows_of, run_here
from tests.support import ROOT, cli, edit_file, running, wait_until

SWEEP = """\
source: crowd.yaml
steps: 12
replicates: 16
seed: 1
vary: {spawn_chance: [0, 1]}
"""
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
HEARD = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


@pytest.fixture
def expected(tmp_path):
    """The table that one process makes on the reference engine. The source takes two more files.

    Its grid is too large for a batch, so that the runs end one at a time and a sweep can be stopped part way.
    """
    (tmp_path / "block.rle").write_text("x = 3, y = 3, rule = Revolution\n3A$3A$3A!")
    (tmp_path / "crowd.yaml").write_text("model: revolution\nsize: 200\nstart: random\ncells: [{file: block.rle}]")
    run_here(plan_of(tmp_path, SWEEP), tmp_path / "expected")
    return (tmp_path / "expected/runs.csv").read_text()


@contextmanager
def cluster(folder, *environments):
    """A scheduler's address, and a worker process for each environment."""
    about = folder / "scheduler.json"
    local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    with ExitStack() as stack:
        command = "scheduler", *local, "--port", 0, "--scheduler-file", about
        scheduler = stack.enter_context(running(*command, module="dask", **QUIET))
        wait_until(lambda: about.exists() and about.read_text().strip().endswith("}"), scheduler)
        address = json.loads(about.read_text())["address"]
        command = "worker", address, *local, "--nthreads", 2, "--no-nanny", "--local-directory", folder
        workers = [
            stack.enter_context(running(*command, module="dask", env=os.environ | extra, **QUIET))
            for extra in environments
        ]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(len(workers), timeout=60)
        yield address, scheduler, workers


def finished(out):
    return (out / "runs.csv").read_text().count("\n") - 1 if (out / "runs.csv").exists() else 0


@pytest.mark.slow
def test_two_workers_give_the_same_rows_and_lose_none_when_one_is_killed(expected, tmp_path):
    out = tmp_path / "out"
    with (
        cluster(tmp_path, {}, {}) as (address, _, workers),
        running("sweep", tmp_path / "sweep.yaml", "--out", out, "--scheduler", address, **HEARD) as sweep,
    ):
        wait_until(lambda: finished(out) >= 3, sweep)
        workers[0].kill()
        for name in ("block.rle", "crowd.yaml"):  # workers never read them
            (tmp_path / name).unlink()
        assert finished(out) < 28
        printed, said = sweep.communicate(timeout=120)
    assert (sweep.returncode, printed.strip(), said.count("\n")) == (0, str(out / "report.html"), 2), said
    assert (out / "runs.csv").read_text() == expected
    [made] = json.loads((out / "manifest.json").read_text())["made_with"]
    assert (made["engine"], len(made["shader_hash"])) == ("gpu", 16) and "numpy" not in made["renderer"]


def test_batches_are_shared_among_the_workers_of_a_cluster(tmp_path):
    (tmp_path / "sweep.yaml").write_text("source: life\nsize: 16\nsteps: 2\nreplicates: 6\n")
    with cluster(tmp_path, {}, {}) as (address, _, workers):
        table = ferment.sweep(
            tmp_path / "sweep.yaml", tmp_path / "out", lambda world: {"process": os.getpid()}, scheduler=address
        )
    assert Counter(table["process"]) == {each.pid: 3 for each in workers}


@pytest.mark.slow
def test_a_local_sweep_resumes_after_a_kill_and_after_ctrl_c(expected, tmp_path):
    out = tmp_path / "out"
    command = "sweep", tmp_path / "sweep.yaml", "--out", out, "--workers", 1
    with running(*command, **QUIET) as sweep:
        wait_until(lambda: finished(out) >= 2, sweep)
    killed_at = finished(out)
    with running(*command, start_new_session=True, **HEARD) as sweep:
        wait_until(lambda: finished(out) >= killed_at + 2, sweep)
        os.killpg(sweep.pid, signal.SIGINT)  # as a terminal does
        _, said = sweep.communicate(timeout=60)
    assert (sweep.returncode, said.count("\n")) == (1, 4), said
    assert f"Running {32 - killed_at} runs" in said and f"Interrupted after {finished(out)} of 32" in said
    assert "Unfinished" in (out / "report.html").read_text()
    first, second = (int(point["runs"]) for point in rows_of(out / "summary.csv"))
    assert abs(first - second) <= 2
    with running(*command, "--engine", "reference", **QUIET) as sweep:
        assert sweep.wait(120) == 0
    assert (out / "runs.csv").read_text() == expected


@pytest.mark.slow
def test_a_worker_with_other_shaders_is_refused_and_a_lost_scheduler_is_reported(expected, tmp_path):
    other = tmp_path / "other"
    shutil.copytree(ROOT / "src/ferment", other / "ferment")
    shutil.copytree(ROOT / "shaders", other / "ferment/shaders")
    edit_file(other / "ferment/shaders/life/batch/step.frag", "birth = rule.x;", "birth = rule.y;")
    out = tmp_path / "out"
    with cluster(tmp_path, {"PYTHONPATH": str(other)}) as (address, scheduler, workers):
        command = "sweep", tmp_path / "sweep.yaml", "--out", out, "--scheduler", address
        result = cli(*command)
        assert (result.status, finished(out)) == (1, 0)
        assert "a worker is refused: tcp://127.0.0.1" in result.err
        workers[0].kill()
        with running(*command, **HEARD) as sweep:
            assert "Running" in sweep.stderr.readline() and "no workers" in sweep.stderr.readline()
            scheduler.kill()
            _, said = sweep.communicate(timeout=90)
    assert (sweep.returncode, said.count("\n"), "lost the connection" in said) == (1, 1, True), said


@pytest.mark.slow
def test_ctrl_c_while_the_workers_start_is_not_lost(tmp_path):
    (tmp_path / "s.yaml").write_text("source: life\nsize: 9\nsteps: 1000000000000\nengine: reference")
    command = "sweep", tmp_path / "s.yaml", "--out", tmp_path / "out", "--workers", 1
    with running(*command, start_new_session=True, **HEARD) as sweep:
        wait_until(lambda: len(psutil.Process(sweep.pid).children()) > 1, sweep)
        os.killpg(sweep.pid, signal.SIGINT)
        _, said = sweep.communicate(timeout=60)
    assert (sweep.returncode, said.count("\n"), "Interrupted after 0 of 1" in said) == (1, 2, True), said


def test_a_worker_that_is_busy_with_a_run_answers_its_greeting():
    release = threading.Event()
    worker.open_driver("reference")  # as each task does first
    run = worker.THREAD.submit(release.wait, 30)
    assert (worker.greet("reference")["renderer"], run.done()) == ("numpy reference", False)
    release.set()
