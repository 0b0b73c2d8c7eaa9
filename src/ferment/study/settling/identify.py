"""Says what a pattern is, by running a copy until it repeats."""

from collections.abc import Generator
from contextlib import closing

from ferment.core.simulation.simulation import Simulation
from ferment.study.settling.batched import atlas_for
from ferment.study.settling.identify_all import identify_all
from ferment.study.settling.identity import Identity, activity, activity_start
from ferment.study.settling.lifespan import SettleTracker
from ferment.study.settling.repeats import Repeat, find_repeat, last_change, require_life
from ferment.util.work import map_yields, reporting

DEFAULT_STEPS = 2000


def identify(original: Simulation, steps: int) -> Generator[int, None, Identity]:
    """Identify a copy of a world within so many steps. Yields the generations done so far."""
    require_life(original, "Identify")
    if atlas := atlas_for(original):
        with closing(atlas):
            return (yield from identify_all(atlas, steps))[0]
    start = original.generation
    repeat: Repeat | None = None
    with closing(original.copy()) as simulation:
        first = last_change(simulation.script, start)
        yield from reporting(simulation.stepping(min(first - start, steps)), 0)
        tracker = SettleTracker(simulation.setup)
        if first <= start + steps:
            search = find_repeat(simulation, start + steps, tracker)
            repeat = yield from map_yields(search, lambda _: simulation.generation - start)
        done = simulation.generation - start
    if (generation := activity_start(repeat, start, steps)) is None:
        return Identity.of(repeat, tracker, 0.0)
    with closing(original.copy()) as before:
        yield from reporting(before.stepping(generation - start), done)
        with closing(before.copy()) as after:
            after.step(2)
            return Identity.of(repeat, tracker, activity(before, after))
