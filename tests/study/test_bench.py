"""The benchmark's machinery on tiny grids. No speed is asserted."""

import json
from dataclasses import replace
from functools import partial

import pytest

import ferment
from ferment.cli import bench
from ferment.geometry.grid import Size
from ferment.gl.shaders import Shaders
from ferment.study.bench import patterns, timer
from ferment.study.bench.cases import CASES, PATTERN_CASES
from ferment.study.bench.first_run import FirstRun
from ferment.study.bench.measure import measure
from ferment.study.sampling import step_and_check
from tests.support import cli, edit_file, require, require_mesa


def small(case, size=(131, 130)):
    return replace(
        case,
        options=case.options | {"size": size},
        steps=min(case.steps, 9, max(1, 15 // case.reach)),  # the edges must not reach all cells
        start=min(case.start, 3),
    )


def brief(case):
    options = case.options | {"size": (131, 130)} if "size" in case.options else case.options
    return replace(case, options=options, steps=61)


@pytest.fixture(autouse=True)
def no_warm_up(monkeypatch):
    for module in (timer, patterns):
        monkeypatch.setattr(module, "WARM_UP", 0)


@pytest.fixture
def no_fresh_processes(monkeypatch):
    """With their cold caches they are slow, so only one test starts real ones."""

    def first_run(source, options, steps, cache):
        with ferment.load(source, **options) as world:
            world.step(steps)
            return FirstRun(2.0, world.stats())

    monkeypatch.setattr(timer, "first_run", first_run)


def test_every_row_is_timed_checked_and_compared(monkeypatch, no_fresh_processes):
    require("bgolly")
    monkeypatch.setattr(bench, "CASES", [*map(small, CASES[:-1]), small(CASES[-1], 1 << 22)])
    monkeypatch.setattr(bench, "PATTERN_CASES", [*map(brief, PATTERN_CASES)])
    monkeypatch.setattr(bench, "ROUNDS", 1)
    monkeypatch.setattr(bench, "copy_speed", partial(bench.copy_speed, size=Size(64, 64)))
    monkeypatch.setattr(bench, "PATTERN_ROUNDS", 1)
    result = cli("bench", "--json")
    about = json.loads(result.out)
    *rows, too_large = about["rows"]
    assert (result.status, "too large" in too_large["skipped"], about["copy_bytes_per_second"] > 0) == (0, True, True)
    for case, row in zip(CASES, rows, strict=False):
        assert row["checks"] == {"reference": True} | ({"bgolly": True} if case.golly else {})
        assert row["cells_per_second"] == pytest.approx(131 * 130 * row["steps"] / row["seconds"])
        assert (row["first_seconds_warm"], row["first_seconds_cold"]) == (2.0, None)  # nothing filled the cache
        assert (row["ratio"] is not None) == bool(case.golly or case.against)
    assert rows[1]["ratio"] == pytest.approx(rows[0]["seconds"] / rows[1]["seconds"])
    *unbounded, torus = about["pattern_rows"]
    for row in unbounded:
        assert row["checks"] == {"reference": True, "bgolly": True}
        assert row["ratio"] == pytest.approx(row["their_seconds"] / row["seconds"])
    assert (torus["checks"], torus["population"]) == ({"bgolly": True}, unbounded[-1]["population"])
    assert torus["ratio"] == pytest.approx(unbounded[-1]["seconds"] / torus["seconds"])
    rows = [bench.Row(**row) for row in about["rows"]]
    text = bench.as_text(about, rows, [bench.PatternRow(**row) for row in about["pattern_rows"]])
    assert "| Gosper gun " in text
    assert about["renderer"] in text and "| Revolution " in text and "Life, huge was skipped" in text


def test_first_runs_are_timed_in_fresh_processes_and_checked(monkeypatch):
    require_mesa()
    case, real, caches = replace(small(CASES[0]), golly="", steps=1), timer.first_run, []

    def noting(source, options, steps, cache):
        caches.append(any(cache.iterdir()))
        return real(source, options, steps, cache)

    monkeypatch.setattr(timer, "first_run", noting)
    [row] = measure([case], Shaders(), 1, lambda: None)
    assert caches == [False, True]
    assert row.first_seconds_cold > 0 and row.first_seconds_warm > 0 and row.checks == {"reference": True}

    monkeypatch.setattr(timer, "first_run", lambda *_: FirstRun(1.0, {"population": 0}))
    assert measure([case], Shaders(), 1, lambda: None)[0].checks == {"reference": False}


def test_first_runs_are_held_against_the_same_baseline():
    row = bench.Row("Life", "9x9", 1, seconds=1, ratio=6, first_seconds_warm=2, first_seconds_cold=4)
    about = dict.fromkeys(["ferment", "renderer", "opengl", "system", "launch", "copy_bytes_per_second"], 1)
    line = [line for line in bench.as_text(about, [row]).splitlines() if line.startswith("| Life")][1]
    assert line.replace("|", " ").split() == ["Life", "1", "2", "3", "4", "1.5"]


def test_a_wrong_shader_fails_both_checks(shader_copies, no_fresh_processes):
    require("bgolly")
    edit_file(shader_copies / "life/lib/counting.glsl", "survival << 1", "survival << 2")
    [row] = measure([small(CASES[0])], Shaders(shader_copies), 1, lambda: None)
    assert row.checks == {"bgolly": False, "reference": False}
    [row] = patterns.measure_patterns([replace(brief(PATTERN_CASES[1]), steps=3)], shader_copies, 1, lambda: None)
    assert row.checks == {"bgolly": False, "reference": False}


@pytest.mark.parametrize("topology", ["torus", "plane"])
def test_sampled_regions_see_a_fault_at_the_edges(topology, shader_copies):
    options = {"size": (1001, 700), "seed": 1, "topology": topology}
    wraps = topology == "torus"
    assert step_and_check(ferment.life(**options), 41, wraps=wraps) is None
    edit_file(shader_copies / "life/edges/halo.frag", "drawn = wraps ?", "drawn = !wraps ?")
    assert step_and_check(ferment.life(**options, shaders=shader_copies), 41, wraps=wraps) is not None
