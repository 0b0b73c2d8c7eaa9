"""The block of text, from rows with given figures."""

import pytest

from ferment.study.bench.full.cases import CASES
from ferment.study.bench.report import Report
from ferment.study.bench.row import Row
from ferment.study.bench.timing import Timed
from tests.study.bench.support import table_line

ABOUT = dict.fromkeys(["ferment", "python", "renderer", "opengl", "cpu", "system", "launch", "profile_summary"], "x")
ABOUT |= {"bgolly": False, "copy_bytes_per_second": 2048**2 * 64}
[GENERATIONS] = [case for case in CASES if case.key == "generations"]  # 64 steps of 2048², at two bits a cell


def row_of(host_seconds=0.032):
    row = Row.of(GENERATIONS)
    row.take_timings(GENERATIONS, [Timed(9, 9), Timed(0.128, host_seconds), Timed(0.1, 0)], whole_grid=True)
    row.compare("bgolly Generations", 6.4)
    return row


def test_a_row_gives_its_speed_its_share_of_the_copy_speed_and_the_hosts_cost():
    text = Report(ABOUT, False, [row_of()]).as_text()
    assert list(table_line(text, "generations").values())[1:] == (
        ["2048x2048", "64", "2.1", "195%", "2000", "500", "GPU", "50 x bgolly", "right"]
    )
    assert "bgolly: not installed" in text


@pytest.mark.parametrize(("host_seconds", "bound"), [(0.08, "both"), (0.12, "host")])
def test_a_row_says_what_bounds_it(host_seconds, bound):
    assert table_line(Report(ABOUT, False, [row_of(host_seconds)]).as_text(), "generations")["Bound"] == bound


def test_the_long_report_has_targets_and_holds_first_runs_against_the_same_baseline():
    row = row_of()
    row.first_seconds_warm, row.first_seconds_cold = 0.2, 3.2
    text = Report(ABOUT, True, [row]).as_text()
    assert [table_line(text, row.name)[title] for title in ("Target", "Equals")] == ["100 missed", "not checked"]
    [_, line] = [line for line in text.splitlines() if line.startswith("| Generations")]
    assert line.replace("|", " ").split()[2:] == ["0.128", "0.2", "32", "3.2", "2"]
