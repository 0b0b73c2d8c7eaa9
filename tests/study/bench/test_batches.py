"""The benchmark's rows for batches, on a few small worlds. No speed is asserted."""

from dataclasses import replace

import pytest

from ferment.gl.batch.uniforms import UniformTables
from ferment.study.bench import run
from ferment.study.bench.batches import BATCH_CASES
from tests.study.bench.support import slow_but_for, table_line
from tests.support import cli

pytestmark = pytest.mark.usefixtures("briefly")
SMALL = {case.key: replace(case, worlds=4, steps=5, options=case.options | {"size": 20}) for case in BATCH_CASES}


@pytest.fixture(autouse=True)
def small_rows(monkeypatch):
    monkeypatch.setattr(run, "BATCH_CASES", [*SMALL.values()])


@pytest.mark.parametrize("key", slow_but_for(SMALL, "batch-forest-fire", "batch-identify"))
def test_every_row_is_timed_checked_and_compared(key):
    result = cli("bench", key)
    line = table_line(result.out, key)
    assert (result.status, line["Grid"], line["Result"]) == (0, "4 of 20x20", "right")
    assert line["Against"] == ("one at a time" if SMALL[key].identifies else "one world of 40x40")
    assert float(line["Ratio"]) > 0


def test_a_batch_that_differs_fails_the_command(monkeypatch):
    keys = UniformTables.keys
    monkeypatch.setattr(UniformTables, "keys", lambda tables, step: keys(tables, step + 1))
    result = cli("bench", "--full", "batch-forest-fire")
    assert (result.status, table_line(result.out, "Forest fire in a batch")["Equals"]) == (1, "NOT a world alone")
