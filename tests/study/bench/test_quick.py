"""The plain benchmark on tiny grids. No speed is asserted."""

import json
import shutil
from dataclasses import replace

import pytest

from ferment.study.bench import run
from ferment.study.bench.case import open_case
from ferment.study.bench.quick import measure
from ferment.study.bench.quick.cases import GROWTHS
from ferment.study.bench.quick.measure import measure_row
from ferment.util.errors import FermentError
from ferment.world import simulation_of
from tests.study.bench.support import slow_but_for, small, table_line
from tests.support import cli, edit_file, python, require, require_mesa

pytestmark = pytest.mark.usefixtures("briefly")
SMALL = {growth.case.key: growth._replace(case=small(growth.case, 130)) for growth in GROWTHS}


@pytest.fixture(autouse=True)
def small_rows(monkeypatch):
    monkeypatch.setattr(run, "GROWTHS", [*SMALL.values()])
    monkeypatch.setattr(run, "BATCH_CASES", [])


@pytest.mark.parametrize("key", slow_but_for(SMALL, "ltl-range-5", "gray-scott", "life-series", "gun"))
def test_every_row_is_timed_checked_and_compared(key):
    require("bgolly")
    case = SMALL[key].case
    row = measure_row(SMALL[key], None)
    assert row.checks == {"reference": True} | ({"bgolly": True} if case.golly else {})
    assert row.against == (f"bgolly {case.golly}" if case.golly else case.against)
    assert (row.cells_per_second is None) == (case.topology == "open")
    assert (row.notes, row.skipped) == ([], "")


def test_a_case_declares_the_bits_that_the_gpu_keeps_for_a_cell():
    def state_bits(case, side):
        with open_case(small(case, side), None) as world:
            return 8 * simulation_of(world)._engine.state_bytes

    for key in ("life", "generations", "wireworld", "revolution", "forest-fire", "gray-scott"):
        case = SMALL[key].case
        small_grid, middling, large = (state_bits(case, side) for side in (32, 64, 96))
        assert large - 2 * middling + small_grid == 2 * 32**2 * case.bits, key  # which leaves out the halo


def test_picked_rows_make_one_block_with_no_bgolly(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda program: None)
    result = cli("bench", "gun", "LIFE, on a plane", "life")
    assert (result.status, result.err) == (0, "")
    assert result.out.startswith("- Ferment: ") and "bgolly: not installed" in result.out
    assert [line.split()[1] for line in result.out.splitlines() if "| right" in line] == ["life", "life-plane", "gun"]
    assert table_line(result.out, "life")["Ratio"] == ""
    assert table_line(result.out, "life-plane")["Ratio"].endswith(" x Life")


def test_rows_are_listed_and_an_unknown_one_is_refused():
    assert list(json.loads(cli("bench", "--list", "--json").out)) == list(SMALL)
    assert "life-huge" in cli("bench", "--list", "--full").out
    result = cli("bench", "life", "life-huge")
    assert (result.status, result.out) == (2, "")
    assert 'no row "life-huge"' in result.err and ", ".join(SMALL) in result.err


def test_ctrl_c_prints_the_rows_so_far(monkeypatch):
    def interrupted(growth, shaders):
        if growth.case.key != "life":
            raise KeyboardInterrupt
        return measure_row(growth, shaders)

    monkeypatch.setattr(run, "measure_row", interrupted)
    result = cli("bench")
    assert (result.status, table_line(result.out, "life")["Result"]) == (1, "right")
    assert "Interrupted" in result.out and "highlife" not in result.out


@pytest.mark.parametrize("key", slow_but_for(["life", "life-series", "open-soup"], "life", "life-series"))
def test_a_wrong_shader_is_shown_and_fails_the_command(key, shader_copies, monkeypatch):
    edit_file(shader_copies / "life/lib/counting.glsl", "survival << 1", "survival << 2")
    monkeypatch.setattr(run, "measure_row", lambda growth, _: measure_row(growth, shader_copies))
    result = cli("bench", key)
    assert (result.status, table_line(result.out, key)["Result"]) == (1, "WRONG")
    assert f"wrong results for {key}" in result.out and f"wrong results for {key}" in result.err


def test_a_row_that_fails_or_does_not_fit_says_why(monkeypatch):
    life = SMALL["life"]
    assert "too large" in measure_row(life._replace(case=small(life.case, 1 << 22)), None).skipped

    def refuse(*_, **__):
        raise FermentError("it has stopped.")

    monkeypatch.setattr(measure, "time_steps", refuse)
    row = measure_row(life, None)
    assert row.is_wrong and row.notes == ["it failed: it has stopped."]


def test_bgolly_is_left_out_where_it_does_not_fit(monkeypatch):
    require("bgolly")
    life = SMALL["life"]
    row = measure_row(life._replace(case=replace(life.case, steps=64)), None)  # the edges reach nearly all cells
    assert row.ratio and row.checks == {"reference": True}
    monkeypatch.setattr(measure, "GOLLY_SECONDS", 0)
    row = measure_row(life, None)
    assert (row.ratio, row.is_wrong, row.notes) == (None, False, ["bgolly was stopped after 0 seconds."])


def test_a_driver_that_draws_nothing_is_named_as_wrong():
    require_mesa()
    done = python("-m", "ferment", "bench", GALLIUM_NOOP="true")
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "gave wrong results" in done.stdout and "|" not in done.stdout
