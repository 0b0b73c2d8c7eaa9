"""The benchmark's machinery on tiny grids. No speed is asserted."""

import json
from dataclasses import replace

import pytest

import ferment
from ferment.cli import bench
from ferment.gl.shaders import Shaders
from ferment.study.bench.cases import CASES, LARGER
from ferment.study.bench.measure import measure
from ferment.study.sampling import step_and_check
from tests.support import cli, edit_file, require


def small(case, size=(131, 130)):
    return replace(
        case,
        options=case.options | {"size": size},
        steps=3 if case is LARGER else min(case.steps, 9),
        start=min(case.start, 3),
    )


def test_every_row_is_timed_checked_and_compared(monkeypatch):
    require("bgolly")
    monkeypatch.setattr(bench, "CASES", [*map(small, CASES[:-1]), small(CASES[-1], 1 << 22)])
    monkeypatch.setattr(bench, "ROUNDS", 1)
    result = cli("bench", "--json")
    about = json.loads(result.out)
    *rows, too_large = about["rows"]
    assert (result.status, "too large" in too_large["skipped"], about["copy_bytes_per_second"] > 0) == (0, True, True)
    for case, row in zip(CASES, rows, strict=False):
        assert row["checks"] == {"reference": True} | ({"bgolly": True} if case.golly else {})
        assert row["cells_per_second"] == pytest.approx(131 * 130 * row["steps"] / row["seconds"])
        assert (row["ratio"] is not None) == bool(case.golly or case.against)
    assert rows[1]["ratio"] == pytest.approx(rows[0]["seconds"] / rows[1]["seconds"])
    text = bench.as_text(about, [bench.Row(**row) for row in about["rows"]])
    assert about["renderer"] in text and "| Revolution " in text and "Life, huge was skipped" in text


def test_a_wrong_shader_fails_both_checks(shader_copies):
    require("bgolly")
    edit_file(shader_copies / "life/counting.glsl", "survival << 1", "survival << 2")
    [row] = measure([small(CASES[0])], Shaders(shader_copies), 1, lambda: None)
    assert row.checks == {"bgolly": False, "reference": False}


@pytest.mark.parametrize("topology", ["torus", "plane"])
def test_sampled_windows_see_a_fault_at_the_edges(topology, shader_copies):
    options = {"size": (1001, 700), "seed": 1, "topology": topology}
    assert step_and_check(ferment.life(**options)._simulation, 41) is None
    edit_file(shader_copies / "life/halo.frag", "drawn = wraps ?", "drawn = !wraps ?")
    assert step_and_check(ferment.life(**options, shaders=shader_copies)._simulation, 41) is not None
