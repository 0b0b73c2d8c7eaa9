"""Says what a pattern is, by running it until it repeats."""

import hashlib
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from ferment.core.errors import BadInput
from ferment.core.grid import Cells
from ferment.core.simulation import Simulation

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
        if self.kind in ("dies", "unsettled"):
            return f"Dies at generation {self.generation:,}." if self.kind == "dies" else "Unsettled."
        period = f" of period {self.period}" * (self.kind != "still life")
        move = f", moving ({self.dx}, {self.dy})" * (self.kind == "spaceship")
        return f"{self.kind.capitalize()}{period}{move}, from generation {self.generation:,}."


def identify(original: Simulation, steps: int) -> Iterator[Identity | None]:
    """Works on a copy. Yields None for each generation, and last of all the answer."""
    if not original.model.deterministic:
        raise BadInput(f"{original.model.title} is random, so a repeat proves nothing. Identify works on Life.")
    seen: dict[bytes, tuple[int, int, int]] = {}
    with closing(original.copy()) as simulation:
        for step in range(steps + 1):
            simulation.step(min(step, 1))
            if simulation.extent.empty:
                yield Identity("dies", generation=simulation.generation)
                return
            shape, x, y = _fingerprint(simulation)
            if shape in seen:
                then, old_x, old_y = seen[shape]
                period, dx, dy = simulation.generation - then, x - old_x, y - old_y
                if simulation.engine.wraps:  # the short way round
                    sides = simulation.engine.size
                    dx, dy = ((d + side // 2) % side - side // 2 for d, side in zip((dx, dy), sides, strict=True))
                kind = "spaceship" if dx or dy else "oscillator" if period > 1 else "still life"
                yield Identity(kind, period, dx, dy, then)
                return
            seen[shape] = simulation.generation, x, y
            yield None
    yield Identity("unsettled")


def _fingerprint(simulation: Simulation) -> tuple[bytes, int, int]:
    """A hash of the cells, and where they are. On a plane the place is part of it, as the edges matter."""
    box, background = simulation.bounds, simulation.engine.background
    digest = hashlib.sha256(repr((box.size, background)).encode())
    if not simulation.engine.wraps or box.size.area > 1 << 24:
        for band in box.bands():
            digest.update(simulation.read(band).data)
        return digest.digest(), box.x, box.y
    cells = simulation.read(box) ^ np.uint8(background)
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
