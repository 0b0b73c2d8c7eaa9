import itertools
import random

import numpy as np
import pytest

import ferment
from ferment.app.undo.timeline import Timeline
from ferment.core.simulation.edits import Configure, Paint, Resize
from ferment.geometry.grid import Size
from ferment.geometry.seams import joinable
from ferment.geometry.topology import Topology
from ferment.gl.shaders import Shaders
from tests.support import spec, whole_state

SHADERS = Shaders()  # reading their files takes longer than a replay
CHANGES = {
    "life": [{"rule": rule} for rule in ("B3/S23", "B36/S23", "345/2/4", "B0123478/S34678", "B017/S1")],
    "revolution": [{"fear_factor": 0}, {"spawn_chance": 1}, {"stress_rate": 0.2}, {"sight": 2}],
}


def spec_and_simulation(source, **options):
    made = spec(source, **options)
    return made, made.build(SHADERS)


def new_world(model, seed, engine):
    crowded = {"cluster_density": 0.02, "white_density": 0.3} if model == "revolution" else {}
    return spec_and_simulation(model, size=(31, 23), seed=seed, engine=engine, **crowded)


def go(timeline, position):
    if position:
        timeline.go_to(position)
        timeline.continue_seek()


def step(timeline, count, seconds=0.04):
    timeline.simulation.step(count)
    timeline.stepped(seconds)


class Script:
    """The plain model of history: a list of single steps, edits and new worlds, and how many are in force."""

    def __init__(self, model, seed):
        self.model, self.events, self.done = model, [seed], 1

    def add(self, event):
        if event != "step" or self.events[self.done : self.done + 1] != ["step"]:
            self.events[self.done :] = [event]
        self.done += 1

    def others(self, start, end):
        return [n for n in range(start, end) if self.events[n] != "step"]

    def replay(self):
        first = max(n for n in range(self.done) if isinstance(self.events[n], int))
        world = ferment.World(new_world(self.model, self.events[first], "reference")[1])
        for event in self.events[first + 1 : self.done]:
            world.step() if event == "step" else world._simulation.apply(event)
        return world


def random_edit(rng, timeline, model):
    simulation = timeline.simulation
    cells = np.random.default_rng(rng.getrandbits(32)).integers(simulation.states, size=(9, 11), dtype=np.uint8)
    size, topology = Size(rng.randint(21, 40), rng.randint(21, 40)), rng.choice(simulation.model.grids.topologies)
    size = joinable(topology, size)
    edits = [Paint(rng.randint(0, 9), rng.randint(0, 9), cells), Configure(rng.choice(CHANGES[model]))] * 4
    return rng.choice([*edits, Resize(size, topology), Resize(size, topology), Paint(0, 0, 0 * cells)])


@pytest.mark.parametrize(
    ("model", "seed"), [*(("life", seed) for seed in range(5)), ("revolution", 1), ("revolution", 2)]
)
def test_any_mix_of_steps_edits_undo_rewind_and_saving_equals_a_plain_replay(model, seed, tmp_path, monkeypatch):
    monkeypatch.setattr("time.perf_counter", itertools.count(0, 0.0001).__next__)  # so that checkpoints fall alike
    rng, script = random.Random(seed), Script(model, seed)
    timeline = Timeline(*new_world(model, seed, "gpu"))
    travelled, states = 0, set()
    for _ in range(70 if model == "life" else 55):
        action = rng.choice(
            ["step"] * 4 + ["edit"] * 4 + ["undo", "undo", "redo", "redo", "scrub", "scrub", "new", "save"]
        )
        before = script.done
        if action == "step":
            step(timeline, count := rng.randint(1, 20 if model == "life" else 3))
            for _ in range(count):
                script.add("step")
        elif action == "edit":
            timeline.apply(edit := random_edit(rng, timeline, model))
            script.add(edit)
        elif action == "new":
            timeline.begin(*new_world(model, new_seed := rng.randint(0, 99), "gpu"))
            script.add(new_seed)
        elif action == "undo":
            go(timeline, timeline.before_last_edit())
            script.done = max(script.others(1, script.done), default=script.done)
        elif action == "redo":
            go(timeline, timeline.after_next_edit())
            if ahead := script.others(script.done, len(script.events)):
                script.done = [*ahead, len(script.events)][1]
        elif action == "scrub":
            starts = [n for n, event in enumerate(script.events) if isinstance(event, int)]
            first, end = (
                max(n for n in starts if n < before),
                min([n for n in starts if n >= before] + [len(script.events)]),
            )
            ends = [n for n in range(first, end) if script.events[n] == "step"] + [end]  # of each generation
            assert timeline.span == (0, len(ends) - 1)
            go(timeline, timeline.at(generation := rng.randrange(len(ends))))
            script.done = ends[generation]
        world = ferment.World(timeline.simulation)
        if action == "save":
            world.save(tmp_path / "w.ferment")
            world = ferment.load(tmp_path / "w.ferment")
        assert whole_state(world) == whole_state(script.replay()), action
        travelled += action in ("undo", "redo", "scrub") and script.done != before
        states.add(world.stats()["population"])
    assert travelled >= 5 and len(states) >= 8


def test_joined_edits_are_undone_and_redone_as_one():
    timeline = Timeline(*spec_and_simulation(None, size=9, density=0, engine="reference"))
    for x, joined in enumerate((False, True, False, True, True)):
        timeline.apply(Paint(x, 0, np.ones((1, 1), np.uint8)), joined=joined)
    seen = []
    for find in (timeline.before_last_edit,) * 2 + (timeline.after_next_edit,) * 2:
        go(timeline, find())
        seen.append((timeline.simulation.stats()["population"], len(timeline.opening_edits)))
    assert seen == [(2, 2), (0, 0), (2, 2), (5, 5)]


def test_history_keeps_to_its_budget_and_stays_exact():
    timeline = Timeline(*spec_and_simulation(None, size=(1001, 999), seed=1), budget=4 << 20)
    populations = {}
    for turn in range(120):
        step(timeline, 3, seconds=1000)
        if turn >= 60 and turn % 4 == 0:
            assert turn > 60 or timeline.span[0] == 0  # steps alone thin the checkpoints out, and lose nothing
            timeline.apply(Paint(turn, 0, np.ones((400, 400), np.uint8)))
        populations[timeline.now.generation] = timeline.simulation.stats()["population"]
        assert timeline.bytes <= timeline.budget
    first, last = timeline.span
    assert 0 < first < last - 20
    for generation in (first + 3, last, last - 9):
        go(timeline, timeline.at(generation))
        assert timeline.simulation.stats()["population"] == populations[generation]


def test_a_grid_too_large_for_history_carries_on():
    timeline = Timeline(*spec_and_simulation(None, size=4000, seed=1), budget=4 << 20)
    step(timeline, 2)
    timeline.apply(Configure({"rule": "B36/S23"}))
    assert (timeline.too_large, timeline.before_last_edit(), timeline.at(1), timeline.bytes) == (True, None, None, 0)
    timeline.apply(Resize(Size(99, 99), Topology.TORUS))
    step(timeline, 2)
    assert (timeline.too_large, timeline.span) == (False, (2, 4))
