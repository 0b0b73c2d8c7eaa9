import random

import pytest

from ferment.app.loop.frame_clock import FrameClock
from ferment.gl.commands.meter import Budget
from tests.app.sessions import FakeSimulation


@pytest.mark.parametrize("rate", [1, 45, 5000])
@pytest.mark.parametrize("frames_per_second", [20, 144])
def test_the_rate_does_not_depend_on_the_frame_rate(rate, frames_per_second, monkeypatch):
    world = FakeSimulation(0, monkeypatch)
    world.pacer.rate = rate
    world.frames(10 * frames_per_second, 1 / frames_per_second)
    assert world.generation == pytest.approx(10 * rate, abs=1)
    assert world.pacer.achieved == pytest.approx(rate, rel=0.06)


def test_frames_that_begin_a_little_early_or_late_keep_the_rate_even(monkeypatch):
    world, rng, gains = FakeSimulation(0, monkeypatch), random.Random(1), []
    clock = FrameClock()
    for refresh in range(1, 201):  # each generation falls due exactly on a refresh
        world.now, before = refresh / 60 + rng.uniform(-0.004, 0.004), world.generation
        clock.begin()
        world.pacer.run(world, Budget(0.012, 0.012), clock.time)
        gains.append(world.generation - before)
    assert gains == [0, 1] * 100


def test_a_rate_out_of_reach_keeps_to_the_budget_and_leaves_no_debt(monkeypatch):
    world = FakeSimulation(0.005, monkeypatch)
    world.pacer.rate = 100_000
    assert world.frames(100, 0.005) == pytest.approx(0.015)
    assert world.pacer.achieved == pytest.approx(24 / 0.02, rel=0.02)
    world.pacer.rate, before = 1, world.generation
    world.frames(10, 0.01)
    assert world.generation - before <= 1
