import pytest

from ferment.app.undo.previous_runs import SEED, PreviousRun, SettingsLog, with_previous_run
from ferment.app.undo.trace import Trace


def log_of(*changes):
    log = SettingsLog()
    for generation, settings in changes:
        log.note(generation, {"fear": 2, "sight": 5, SEED: 1} | settings)
    return log


def previous_run(*changes):
    trace = Trace()
    trace.latest = {"generation": 9}
    return PreviousRun(trace, log_of(*changes))


def test_a_previous_run_says_what_it_had_and_since_when():
    now = log_of((0, {}))
    assert previous_run((0, {"fear": 0.5})).differences(now) == ["fear 0.5"]
    assert previous_run((0, {}), (1200, {"sight": 1})).differences(now) == ["sight 5, then 1 from step 1,200"]
    assert previous_run((0, {"fear": 0, SEED: 2})).differences(now) == ["fear 0", "another seed"]
    assert previous_run((0, {SEED: 2})).differences(now) == []


def test_a_change_that_was_rewound_is_forgotten():
    assert previous_run((0, {}), (50, {"fear": 0}), (40, {})).differences(log_of((0, {}))) == []


def test_a_repeated_setting_keeps_only_its_latest_run():
    first, second, third = (previous_run((0, {"fear": fear})) for fear in (1, 3, 1))
    assert with_previous_run(with_previous_run([first], second), third) == [third, second]
    assert with_previous_run([first], PreviousRun(Trace(), SettingsLog())) == [first]  # it never ran


def test_smoothing_spreads_a_spike_and_keeps_its_size():
    trace = Trace()
    for generation in range(101):
        trace.latest = {"generation": generation, "tension": float(generation == 50)}
        trace._keep(trace.latest)
    line = trace.smoothed("tension")
    assert (line.argmax(), line.max() < 0.1, line.sum()) == (50, True, pytest.approx(1))
