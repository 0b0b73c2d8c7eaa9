"""Runs that collect statistics seldom wait for a card, and give the rows and the end that waiting would."""

import csv
import json

import pytest

import ferment
from ferment.core.simulation.series import ROWS_AT_ONCE
from ferment.gl.commands import queue, readback
from ferment.gl.device import CARD
from ferment.study.sweep import worker
from tests.support import cli

FALL = {"cluster_density": 0.01, "white_density": 0.3, "fear_factor": 0}  # RED soon falls


@pytest.fixture
def card(on_device, monkeypatch):
    """Counts the waits that empty the GPU's queue, and the reads of a buffer."""
    on_device(steps_between_waits=CARD.steps_between_waits)
    monkeypatch.setattr(queue, "THROTTLE_SECONDS", 1e9)
    seen = {"waits": 0, "reads": 0}

    def count(owner, method, name):
        real = getattr(owner, method)

        def counted(*given):
            seen[name] += 1
            real(*given)

        monkeypatch.setattr(owner, method, counted)

    count(queue.Queue, "finish", "waits")
    count(readback.Readback, "deliver", "reads")
    return seen


def run(tmp_path, source, *more):
    result = cli("run", source, "--json", "--stats", tmp_path / "rows.csv", *more)
    assert result.status == 0, result.err
    with (tmp_path / "rows.csv").open() as file:
        return list(csv.DictReader(file)), json.loads(result.out) | {"seconds": 0}


@pytest.mark.parametrize("source", ["life", "revolution", "forest-fire"])
@pytest.mark.parametrize("way", ["run", "--stats", "sweep"])
def test_many_rows_cost_one_wait(source, way, card, tmp_path):
    def rows(steps):
        if way == "run":
            return ferment.load(source, size=(37, 23), seed=1).run(steps)["generation"].tolist()
        if way == "--stats":
            found = run(tmp_path, source, "--size", "37x23", "--seed", 1, "--steps", steps)[0]
        else:
            job = worker.Job([], worker.RunRules(steps, False, None, 1), "gpu", None, frozenset())
            found = worker._run_alone(ferment.load(source, size=(37, 23), seed=1), job, lambda: False).series
        return [int(row["generation"]) for row in found]

    rows(1)  # compiles
    card.update(waits=0, reads=0)
    steps = 2 * ROWS_AT_ONCE + 12
    assert rows(steps) == list(range(steps + 1))
    assert card["waits"] < steps / 5 and card["reads"] < steps / 5, card


@pytest.mark.parametrize("every", [1, 7, 1000])
@pytest.mark.parametrize("steps_between_waits", [5, 32])
def test_a_run_that_goes_past_its_outcome_comes_back_to_it(every, steps_between_waits, on_device, tmp_path):
    on_device(steps_between_waits=steps_between_waits)
    events = [{"step": 3, "set": {"wander": 0.5}}, {"step": 9, "set": {"wander": 0.1}}]
    scenario = tmp_path / "fall.yaml"
    scenario.write_text(
        json.dumps({"model": "revolution", "size": "21x23", "seed": 3, "parameters": FALL, "events": events})
    )
    ends = {}
    for engine in ("gpu", "reference"):
        out = tmp_path / f"{engine}.ferment"
        rows, end = run(tmp_path, scenario, "--steps", 300, "--every", every, "--engine", engine, "--out", out)
        ends[engine] = rows, end, ferment.load(out).cells().tolist()
    assert ends["gpu"] == ends["reference"]
    assert end["outcome"] and 10 < end["generation"] == end["outcome_step"] < 300


def test_a_checkpoint_just_after_going_back_holds_no_undone_row(on_device, tmp_path):
    on_device(steps_between_waits=32)
    settings = [word for name, value in FALL.items() for word in ("--set", f"{name}={value}")]
    options = ["revolution", "--size", "21x23", "--seed", 3, "--steps", 300, *settings]
    expected = run(tmp_path, *options, "--engine", "reference")
    for _ in range(2):  # the first checkpoint is due at once, and the second command resumes from the last
        assert run(tmp_path, *options, "--checkpoint", tmp_path / "run.ferment") == expected
    assert 1 < expected[1]["outcome_step"] < 32


def test_a_row_that_is_read_late_warns_with_the_right_cell_and_generation(tmp_path):
    code = """void update(inout Cell me) {
        int x = generation >= 10 ? 9 : generation == 5 ? 5 : generation == 2 ? 2 : -1;
        me.a = place == ivec2(x, 3) ? uintBitsToFloat(0x7f800000u) : 0.0;
    }"""
    path = tmp_path / "flicker.glsl"
    path.write_text(f"/* ferment\ntitle: Flicker\nfields: {{a: {{type: float}}}}\n*/\n{code}")
    with pytest.warns(ferment.FermentWarning) as caught:
        ferment.load(path, size=(11, 5)).run(12)
    first, second, third = (str(warning.message) for warning in caught)
    assert first.startswith("Flicker: in generation 2 a of cell (2, 3) was not finite")
    assert second.startswith("Flicker: in generation 5 there were invalid cells: 1.")
    assert third.startswith("Flicker: in generation 10 there were invalid cells: 1.")
    assert "Now, in generation 12, a of cell (9, 3) is inf" in third
