"""The host's cost, by a clock that the test winds."""

from types import SimpleNamespace

import ferment
from ferment.gl.calls import raw
from ferment.study.bench import timing


def test_a_driver_that_spins_while_it_waits_is_not_charged_to_the_host(monkeypatch):
    clock = SimpleNamespace(now=0, waits=0)
    monkeypatch.setattr(timing, "time", SimpleNamespace(perf_counter=lambda: clock.now, thread_time=lambda: clock.now))
    wait, run = raw().glClientWaitSync, ferment.World.run

    def spinning(*arguments):
        clock.now += 100
        clock.waits += 1
        return wait(*arguments)

    def working(world, steps):
        clock.now += 7
        run(world, steps)

    with ferment.life(size=64, seed=1) as world:
        world.cells()
        monkeypatch.setattr(raw(), "glClientWaitSync", spinning)
        monkeypatch.setattr(ferment.World, "run", working)
        timed = timing.time_steps(world, 3, series=True)
        assert world.generation == 3
    assert clock.waits and raw().glClientWaitSync is spinning
    assert timed.host_seconds == 7 and timed.seconds >= 107
