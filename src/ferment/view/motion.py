"""Where a pattern has lately been, and so where it is heading."""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from ferment.core.simulation.simulation import Simulation
from ferment.geometry.grid import NOWHERE, Box
from ferment.view.action import action_box

Floats = NDArray[np.float64]

HISTORY_GENERATIONS = 128  # longer than most periods, so that an oscillator's or a ship's wobble cancels out
MIN_OBSERVATIONS = 8  # are kept, however far apart
MIN_TRAVEL = 1.5  # cells
MAX_SEARCH_CELLS = 1 << 20  # cells that are read to find a pattern on a torus's seam


class MotionEstimate:
    def __init__(self) -> None:
        self.velocity: Floats = np.zeros(2)  # in cells a generation; zero unless the whole pattern travels
        self.has_escapes = False  # whether some ships have left the box that it follows
        self._history: deque[tuple[int, Box]] = deque()
        self._growth: Floats = np.zeros(4)  # the speeds of its left, top, right and bottom
        self._envelope: Floats = np.zeros(4)
        self._action = NOWHERE
        self._seen: object = None

    def __bool__(self) -> bool:
        return bool(self._history)

    def watch(self, simulation: Simulation) -> None:
        """Measure the pattern, if it has changed. That waits for the GPU."""
        if self._seen == (simulation, simulation.revision):
            return
        self._seen = simulation, simulation.revision
        history = self._history
        generation = simulation.generation
        if history and generation <= history[-1][0]:  # edited, or rewound
            history.clear()
        if simulation.edges.wraps:
            box = self._unwrapped(simulation) if history else simulation.extents.live
        else:
            box = self._action = action_box(simulation, self._action if self.has_escapes else NOWHERE)
            self.has_escapes = box != simulation.extents.live
        if box.empty:
            history.clear()
            return
        history.append((generation, box))
        while len(history) > MIN_OBSERVATIONS and generation - history[0][0] > HISTORY_GENERATIONS:
            history.popleft()
        self._fit()

    def sides_at(self, generation: int) -> Floats:
        """The left, top, right and bottom of all its phases. A generation that was not seen is guessed."""
        unseen = max(0, generation - self._history[-1][0])
        return self._envelope + unseen * self._growth

    def _fit(self) -> None:
        newest = self._history[-1][0]
        times = np.array([generation - newest for generation, _ in self._history], np.float64)
        sides = np.array([(box.x, box.y, box.right, box.bottom) for _, box in self._history], np.float64)
        centred = times - times.mean()
        speeds = centred @ (sides - sides[-1]) / max(centred @ centred, 1e-9)
        wobble = np.ptp(sides - np.outer(times, speeds), axis=0)
        steady = np.abs(speeds) * -times[0] > MIN_TRAVEL + wobble
        first, last = speeds[:2], speeds[2:]
        travels = steady[:2] & steady[2:] & (np.abs(first - last) < np.abs(first + last) / 4)
        self.velocity = np.where(travels, (first + last) / 2, 0)
        self._growth = np.where(steady, speeds, 0)
        carried = sides - np.outer(times, np.tile(self.velocity, 2))
        self._envelope = np.concatenate([carried[:, :2].min(axis=0), carried[:, 2:].max(axis=0)])

    def _unwrapped(self, simulation: Simulation) -> Box:
        """Return the box of the repeat of a torus's pattern that carries on from the last one seen.

        On a seam the pattern's extent says nothing, so the cells near the last box are read.
        """
        then, last = self._history[-1]
        extent = simulation.extents.live
        reach = last.grown((simulation.generation - then) * simulation.model.reach(simulation.parameters))
        torn = extent.width > reach.width or extent.height > reach.height
        if torn and reach.size.area <= MAX_SEARCH_CELLS and simulation.edges.fits(reach):
            return Box.around(simulation.reader.pattern(reach)).moved(reach.x, reach.y)
        dx, dy = simulation.edges.shortest(extent.x - last.x, extent.y - last.y)
        return Box(last.x + dx, last.y + dy, *extent.size)
