"""The long benchmark on tiny grids. No speed is asserted."""

import json
from dataclasses import replace

import pytest

import ferment
from ferment.study.bench import run
from ferment.study.bench.full import timer
from ferment.study.bench.full.cases import CASES, PATTERN_CASES
from ferment.study.bench.full.first_run import FirstRun
from ferment.study.bench.full.measure import measure
from ferment.study.bench.full.patterns import measure_patterns
from ferment.study.bench.golly import Golly
from ferment.study.sampling import step_and_check
from tests.study.bench.support import slow_but_for, small, table_line
from tests.support import cli, edit_file, require, require_mesa

pytestmark = pytest.mark.usefixtures("briefly")
SMALL = {case.key: small(case) for case in CASES}
BRIEF = {case.key: replace(small(case), steps=61) for case in PATTERN_CASES}


@pytest.fixture
def small_rows(monkeypatch):
    """Fresh processes are slow, with their cold caches, so only one test starts real ones."""

    def first_run(source, options, steps, cache):
        with ferment.load(source, **options) as world:
            world.step(steps)
            return FirstRun(2.0, world.stats())

    monkeypatch.setattr(timer, "first_run", first_run)
    monkeypatch.setattr(run, "CASES", [*SMALL.values()])
    monkeypatch.setattr(run, "PATTERN_CASES", [*BRIEF.values()])
    monkeypatch.setattr(run, "ROUNDS", 1)
    monkeypatch.setattr(run, "PATTERN_ROUNDS", 1)


def rows_of(measuring, case, shaders=None):
    rows = []
    measuring([case], shaders, 1, lambda: None, rows)
    return rows


@pytest.mark.parametrize("key", slow_but_for(SMALL, "life-odd", "forest-fire"))
def test_every_row_is_timed_checked_and_compared(key, small_rows):
    require("bgolly")
    case = SMALL[key]
    result = cli("bench", "--full", "--json", key)
    about = json.loads(result.out)
    *baseline, row = about["rows"]
    assert (result.status, about["copy_bytes_per_second"] > 0) == (0, True)
    assert row["checks"] == {"reference": True} | ({"bgolly": True} if case.golly else {})
    assert row["cells_per_second"] == pytest.approx(131 * 130 * row["steps"] / row["seconds"])
    assert (row["first_seconds_warm"], row["first_seconds_cold"]) == (2.0, None)  # nothing filled the cache
    assert (row["ratio"] is not None) == bool(case.golly or case.against)
    for other in baseline:
        assert other["name"] == case.against
        assert row["ratio"] == pytest.approx(row["cells_per_second"] / other["cells_per_second"])


def test_rows_that_follow_the_pattern_compare_seconds(small_rows):
    require("bgolly")
    *unbounded, torus = json.loads(cli("bench", "--full", "--json", "open-soup", "gun-torus").out)["pattern_rows"]
    assert [row["key"] for row in unbounded] == ["open-soup", "gun-brief"]
    for row in unbounded:
        assert row["checks"] == {"reference": True, "bgolly": True}
        assert row["ratio"] == pytest.approx(row["their_seconds"] / row["seconds"])
    assert (torus["checks"], torus["population"]) == ({"bgolly": True}, unbounded[-1]["population"])
    assert torus["ratio"] == pytest.approx(unbounded[-1]["seconds"] / torus["seconds"])


def test_a_row_that_is_too_large_is_skipped(small_rows, monkeypatch):
    monkeypatch.setattr(run, "CASES", [small(CASES[0], 1 << 22)])
    result = cli("bench", "--full", "life")
    assert result.status == 0 and "life was skipped" in result.out and "too large" in result.out


def test_ctrl_c_prints_the_turns_so_far(small_rows, monkeypatch):
    time = timer.CaseTimer.time

    def interrupted(case_timer):
        if case_timer.case.key != "life":
            raise KeyboardInterrupt
        time(case_timer)

    monkeypatch.setattr(timer.CaseTimer, "time", interrupted)
    result = cli("bench", "--full", "life-odd")
    assert (result.status, table_line(result.out, "Life")["Grid"]) == (1, "131x130")
    assert "Interrupted" in result.out and "odd sides" not in result.out


@pytest.mark.slow
def test_first_runs_are_timed_in_fresh_processes_and_checked(monkeypatch):
    require_mesa()
    case, real, caches = replace(SMALL["life"], golly="", steps=1), timer.first_run, []

    def noting(source, options, steps, cache):
        caches.append(any(cache.iterdir()))
        return real(source, options, steps, cache)

    monkeypatch.setattr(timer, "first_run", noting)
    [row] = rows_of(measure, case)
    assert caches == [False, True]
    assert row.first_seconds_cold > 0 and row.first_seconds_warm > 0 and row.checks == {"reference": True}

    monkeypatch.setattr(timer, "first_run", lambda *_: FirstRun(1.0, {"population": 0}))
    assert rows_of(measure, case)[0].checks == {"reference": False}


def test_a_wrong_shader_fails_both_checks(shader_copies, small_rows):
    require("bgolly")
    edit_file(shader_copies / "life/lib/counting.glsl", "survival << 1", "survival << 2")
    [row] = rows_of(measure, SMALL["life"], shader_copies)
    assert row.checks == {"bgolly": False, "reference": False}
    [row] = rows_of(measure_patterns, replace(BRIEF["open-soup"], steps=3), shader_copies)
    assert row.checks == {"bgolly": False, "reference": False}


def test_bgolly_runs_larger_than_life_on_the_same_torus(tmp_path):
    require("bgolly")
    case = replace(SMALL["ltl-range-10"], steps=9)  # by when the edges have reached every cell
    with ferment.life(**case.options, seed=1, engine="reference") as world:
        golly = Golly(world, case, tmp_path)
        golly.run()
        world.step(case.steps)
        assert golly.agrees(world)
        world.paint(0, 0, 1 - world.cells((0, 0, 1, 1)))
        assert golly.agrees(world) is False


@pytest.mark.parametrize("topology", ["torus", "plane"])
def test_sampled_regions_see_a_fault_at_the_edges(topology, shader_copies):
    options = {"size": (1001, 700), "seed": 1, "topology": topology}
    wraps = topology == "torus"
    assert step_and_check(ferment.life(**options), 41, wraps=wraps) is None
    edit_file(shader_copies / "life/edges/halo.frag", "drawn = wraps ?", "drawn = !wraps ?")
    assert step_and_check(ferment.life(**options, shaders=shader_copies), 41, wraps=wraps) is not None
