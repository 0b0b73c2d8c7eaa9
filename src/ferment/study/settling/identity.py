"""What `identify` says of a world."""

from dataclasses import dataclass

import numpy as np

from ferment.core.simulation.simulation import Simulation
from ferment.geometry.grid import bands_of
from ferment.geometry.pages import aligned_boxes
from ferment.study.settling.lifespan import SettleTracker
from ferment.study.settling.proof import Forecast
from ferment.study.settling.repeats import Repeat


@dataclass(frozen=True)
class Identity:
    """The answer for one world. `ferment.identify` returns it as a dict."""

    kind: str  # still life, oscillator, spaceship, dies or unsettled
    period: int | None = None
    dx: int | None = None
    dy: int | None = None
    generation: int | None = None  # the first one of the cycle, or the first with no cells
    lifespan: int | None = None  # the generation from which the population repeats, if that is proved
    activity: float = 0.0  # the share of the last generation's places that differ from two generations before

    @classmethod
    def of(cls, repeat: Repeat | None, tracker: SettleTracker, activity: float) -> "Identity":
        if repeat is None:
            return cls("unsettled", lifespan=tracker.lifespan, activity=activity)
        cycle, dx, dy = repeat
        lifespan = tracker.lifespan_under(cycle)
        if tracker.died:
            return cls("dies", generation=cycle.since, lifespan=lifespan, activity=activity)
        kind = "oscillator" if cycle.period > 1 else "still life"
        return cls("spaceship" if dx or dy else kind, cycle.period, dx, dy, cycle.since, lifespan, activity)

    def __str__(self) -> str:
        if self.kind == "unsettled" and self.lifespan is not None:
            return f"The population repeats from generation {self.lifespan:,}."
        if self.kind == "unsettled":
            return "Unsettled."
        if self.kind == "dies":
            return f"Dies at generation {self.generation:,}."
        words = self.kind.capitalize()
        if self.kind != "still life":
            words += f" of period {self.period}"
        if self.kind == "spaceship":
            words += f", moving ({self.dx}, {self.dy})"
        return f"{words}, from generation {self.generation:,}."


def activity_start(repeat: Repeat | None, start: int, steps: int) -> int | None:
    """Return the first generation that looks like the last but two, or None if the activity is known to be 0."""
    generation = start + max(0, steps - 2)
    if repeat is None or generation < repeat.cycle.since:
        return generation
    (since, period), dx, dy = repeat
    return since + (generation - since) % period if dx or dy or period > 2 else None


def activity(before: Simulation, after: Simulation) -> float:
    """Return the share of the places in the bounds of `after` whose states differ in `before`."""
    bounds = after.bounds
    boxes = aligned_boxes([*before.boxes, *after.boxes], bounds) if after.is_open else [bounds]
    changed = sum(
        int(np.count_nonzero(before.reader.read(band) != after.reader.read(band))) for band in bands_of(boxes)
    )
    return changed / max(1, bounds.size.area)


def forecast_activity(forecast: Forecast, generations: int) -> float:
    """Return the `activity` of an open world that is not empty, with `before` so many generations after its proof."""
    before, after = forecast.cells_after(generations), forecast.cells_after(generations + 2)
    (left, right), (top, bottom) = ((min(places), max(places)) for places in zip(*after, strict=True))
    differing = {place for place, _ in before.items() ^ after.items()}
    changed = sum(left <= x <= right and top <= y <= bottom for x, y in differing)
    return changed / ((right - left + 1) * (bottom - top + 1))
