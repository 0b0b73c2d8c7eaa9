"""The cell under the cursor, in words, fetched without waiting for the GPU."""

from collections import deque
from typing import NamedTuple

from ferment.core.simulation.simulation import Simulation
from ferment.util.future import Future, arrivals


class CellDescription(NamedTuple):
    cell: tuple[int, int]
    generation: int
    words: str


class Inspector:
    def __init__(self) -> None:
        self.cell: tuple[int, int] | None = None  # the one to ask about
        self.answer: CellDescription | None = None  # the latest, which may be a frame or two old
        self._asked: object = None
        self._waiting: deque[Future[CellDescription]] = deque()

    def ask(self, simulation: Simulation) -> None:
        question = simulation, simulation.revision, self.cell
        if question == self._asked:
            return
        self._asked = question
        if self.cell is None:
            self._waiting.clear()
            self.answer = None
        else:
            cell = simulation.edges.home(*self.cell)
            generation = simulation.generation
            self._waiting.append(
                simulation.reader.explanation(*cell).then(lambda words: CellDescription(cell, generation, words))
            )

    def collect(self) -> None:
        for answer in arrivals(self._waiting):
            self.answer = answer
