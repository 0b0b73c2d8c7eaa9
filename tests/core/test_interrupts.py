"""Ctrl-C in a step, even as the cells change, leaves a whole world that has had its events."""

import signal
import sys
from pathlib import Path

import pytest

import ferment
from ferment.gl.commands.draws import is_recording
from tests.support import use_stepper, whole_state

# Where cells, generations and events change.
TRACED = {"simulation.py", "engine.py", "bounded.py", "open_world.py", "bit_grid.py", "scheduler.py"}
BEFORE, AFTER = 30, 25  # how many of their lines are tried, around the one at which the generation changes
EVENTS = "events: [{step: 1, set: {%s}}]"
SCENARIOS = {
    "dense": "size: 21x13\nparameters: {rule: /2/3}\n" + EVENTS % "rule: 345/2/4",
    "sparse": "size: 21x13\n" + EVENTS % "rule: B36/S23",
    "open": "size: 21x13\ntopology: open\n" + EVENTS % "rule: B36/S23",
    "revolution": "model: revolution\nsize: 21x23\n" + EVENTS % "move_chance: 1",
    "model file": "model: forest-fire\nsize: 21x13\n" + EVENTS % "growth: 0.1",
}


def step_until_line(world, last, traced=TRACED, work=lambda world: world._simulation.step(1)):
    """Step once, with Ctrl-C at the traced line of this number. Returns how many lines ran in generation 0."""
    lines = early = 0

    def on_line(frame, event, argument):
        nonlocal lines, early
        if event == "line":
            lines += 1
            early += not world.generation
            if lines == last:
                signal.raise_signal(signal.SIGINT)
        return on_line

    sys.settrace(lambda frame, *_: on_line if Path(frame.f_code.co_filename).name in traced else None)
    try:
        work(world)
    finally:
        sys.settrace(None)
    return early


@pytest.fixture
def ctrl_c_raises():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("name", SCENARIOS)
def test_the_world_is_whole_and_runs_on(name, engine, tmp_path, ctrl_c_raises):
    (tmp_path / "world.yaml").write_text(f"seed: 1\n{SCENARIOS[name]}")
    start = ferment.load(tmp_path / "world.yaml", engine=engine)

    def fresh():
        world = start.copy()
        use_stepper(world, specialised=False, sparse=name == "sparse")
        world.stats()  # which it must not give again
        return world

    untouched = fresh()
    expected = [whole_state(untouched)]
    for _ in range(2):
        untouched.step()
        expected.append(whole_state(untouched))
    commit = step_until_line(fresh(), 0)
    reached = set()
    earlier = range(1, commit, commit // 8 + 1)
    for line in sorted({*earlier, *range(max(1, commit - BEFORE), commit + AFTER)}):
        with fresh() as world:
            with pytest.raises(KeyboardInterrupt):
                step_until_line(world, line)
            reached.add(world.generation)
            assert whole_state(world) == expected[world.generation], line
            world.step(2 - world.generation)
            assert whole_state(world) == expected[2], line
    assert reached == {0, 1}


def test_counts_that_were_on_their_way_and_steps_that_were_replayed_stay_right(ctrl_c_raises):
    """Ctrl-C comes at one line after another of a run whose steps are taken several in a pass."""
    world, untouched = (ferment.load("forest-fire", size=(21, 13), seed=1, growth=0.1) for _ in range(2))
    traced = {"queue.py", "readback.py", "replay.py", "draws.py", "programs.py", "engine.py"}
    interrupted = 0
    for line in range(1, 1200, 3):
        try:
            step_until_line(world, line, traced, lambda world: world.run(4, every=2))
        except KeyboardInterrupt:
            interrupted += 1
        assert not is_recording(), line  # or nothing would ever be replayed again
        untouched.step(world.generation - untouched.generation)
        assert (world.stats(), world.cells().tolist()) == (untouched.stats(), untouched.cells().tolist()), line
    assert 200 < interrupted < 400
