"""What the runs of a batch are asked to do, and what each gives back."""

from collections.abc import Callable
from typing import NamedTuple

from ferment.core.model.conditions import Condition
from ferment.core.model.fields import Stats
from ferment.core.simulation.simulation import Simulation


class RunRules(NamedTuple):
    steps: int  # at most
    until_settled: bool
    condition: Condition | None
    every: int | None  # generations between the rows of a series


class BatchedRun(NamedTuple):
    """The results of a run that was stepped in a batch."""

    steps: int
    lifespan: int | None
    series: list[Stats]
    stats: Stats
    end: Callable[[], Simulation]  # builds its last generation as a world of its own, until the batch goes on
