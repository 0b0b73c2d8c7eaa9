"""Says what a pattern is, by running it until it repeats."""

import hashlib
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from ferment.core.errors import BadInput
from ferment.core.grid import Cells
from ferment.core.simulation import Simulation
from ferment.study.digest import shape_digest

DEFAULT_STEPS = 2000
MOST_TIES = 4  # places to cut a torus, on each axis, that are worth comparing


@dataclass(frozen=True)
class Identity:
    kind: str  # still life, oscillator, spaceship, dies or unsettled
    period: int | None = None
    dx: int | None = None
    dy: int | None = None
    generation: int | None = None  # the first one of the cycle, or the first with no cells

    def __str__(self) -> str:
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


def identify(original: Simulation, steps: int) -> Iterator[Identity | None]:
    """Works on a copy. Yields None for each generation, and last of all the answer."""
    if not original.model.deterministic:
        raise BadInput(
            f"{original.model.title} may draw random numbers, so a repeat proves nothing. Identify works on Life."
        )
    seen: dict[bytes, tuple[int, int, int]] = {}
    last_change = max((event.step for event in original.script.events if event.values or event.stamps), default=0)
    with closing(original.copy()) as simulation:
        for step in range(steps + 1):
            if step:
                simulation.step(1)
            if simulation.generation < last_change:  # a repeat would prove nothing yet
                yield None
                continue
            if simulation.extent.empty:
                yield Identity("dies", generation=simulation.generation)
                return
            shape, x, y = _fingerprint(simulation)
            if shape in seen:
                then, old_x, old_y = seen[shape]
                yield _cycle(simulation.generation - then, *simulation.edges.shortest(x - old_x, y - old_y), then)
                return
            seen[shape] = simulation.generation, x, y
            yield None
    yield Identity("unsettled")


def _cycle(period: int, dx: int, dy: int, since: int) -> Identity:
    if dx or dy:
        return Identity("spaceship", period, dx, dy, since)
    return Identity("oscillator" if period > 1 else "still life", period, dx, dy, since)


def _fingerprint(simulation: Simulation) -> tuple[bytes, int, int]:
    """A hash of the cells, and where they are. On a plane the place is part of it, as the edges matter."""
    box = simulation.bounds
    if not simulation.edges.wraps or box.size.area > 1 << 24:
        return shape_digest(simulation), box.x, box.y
    digest = hashlib.sha256(repr((box.size, simulation.background)).encode())
    cells = simulation.read_pattern(box)
    cuts = [(x, y) for x in _cuts(cells, 0) for y in _cuts(cells, 1)]
    rolled, x, y = min((np.roll(cells, (-y, -x), (0, 1)).tobytes(), x, y) for x, y in cuts)
    digest.update(rolled)
    return digest.digest(), x, y


def _cuts(cells: Cells, axis: int) -> list[int]:
    """Where a pattern on a torus may be said to start: after the widest empty stretch."""
    used = np.flatnonzero(cells.any(axis))
    gaps = np.diff(used, prepend=used[-1] - cells.shape[1 - axis])
    starts = used[gaps == gaps.max()].tolist()
    return starts if len(starts) <= MOST_TIES else [0]
