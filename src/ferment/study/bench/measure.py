"""Times the cases, and checks that what was timed is right."""

import shutil
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from ferment.core.errors import BadInput
from ferment.core.grid import Box, Size
from ferment.core.simulation import Simulation
from ferment.gl.context import context
from ferment.gl.shaders import Shaders
from ferment.gl.target import TEXEL_BYTES, PingPong
from ferment.study.bench.cases import REFERENCE, Case
from ferment.study.bench.golly import Golly
from ferment.study.sampling import checksum, step_and_check

ROUNDS = 5
WARM_UP = 9  # generations that use, and so compile, every shader of a timed run
COPY_SIZE, COPIES = Size(2048, 2048), 8  # 64 MiB, to be clear of most caches


@dataclass
class Row:
    name: str
    size: str
    steps: int
    seconds: float | None = None
    cells_per_second: float | None = None
    against: str = ""
    their_cells_per_second: float | None = None
    ratio: float | None = None
    target: float | None = None
    checks: dict[str, bool] = field(default_factory=dict)
    skipped: str = ""  # why it could not run here


class Trial:
    """One case, ready to be timed again and again from the same start."""

    def __init__(self, case: Case, shaders: Shaders, stack: ExitStack) -> None:
        self.case, self.ours, self.theirs = case, list[float](), list[float]()
        self._start = stack.enter_context(closing(case.recipe.build(shaders)))
        self._start.specialise = True
        self._start.step(case.start)
        self._golly: Golly | None = None
        if case.golly and shutil.which("bgolly"):
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            self._golly = Golly(self._start, case.golly, case.steps, folder)
        self.checks: dict[str, bool] = {}
        self._results: set[str] = set()
        with closing(self._copy()) as simulation:
            simulation.step(min(WARM_UP, case.steps))

    def time(self) -> None:
        steps, model = self.case.steps, self._start.model
        with closing(self._copy()) as simulation:
            self.ours.append(_seconds(simulation, steps))
            self._results.add(checksum(simulation))
            if self._golly:
                self.theirs.append(self._golly.run())
                if "bgolly" not in self.checks:
                    self.checks["bgolly"] = self._golly.agrees(simulation)
        if self.case.against == REFERENCE:
            with closing(self._start.copy(model.reference)) as reference:
                self.theirs.append(_seconds(reference, steps))
                self._results.add(checksum(reference))

    def check(self) -> None:
        """Every timed run must end as one that the reference has followed."""
        right = True
        if self.case.against != REFERENCE:
            with closing(self._copy()) as simulation:
                right = step_and_check(simulation, self.case.steps) is None
                self._results.add(checksum(simulation))
        self.checks["reference"] = right and len(self._results) == 1

    def _copy(self) -> Simulation:
        simulation = self._start.copy()
        simulation.specialise = True
        return simulation


def _seconds(simulation: Simulation, steps: int) -> float:
    simulation.engine.wait()
    began = time.perf_counter()
    simulation.step(steps)
    simulation.engine.wait()
    return time.perf_counter() - began


def measure(cases: Sequence[Case], shaders: Shaders, rounds: int, tick: Callable[[], None]) -> list[Row]:
    """The cases take turns, so that a machine's drift falls on all alike. `tick` is called rounds + 2 times a case."""
    rows = {case.name: Row(case.name, str(case.recipe.setup.size), case.steps, target=case.target) for case in cases}
    trials: dict[str, Trial] = {}
    with ExitStack() as stack:
        for case in cases:
            try:
                trials[case.name] = Trial(case, shaders, stack)
            except BadInput as error:  # too large for this machine
                rows[case.name].skipped = str(error)
            tick()
        for turn in [Trial.time] * rounds + [Trial.check]:
            for trial in trials.values():
                turn(trial)
                tick()
    for name, trial in trials.items():
        row, case = rows[name], trial.case
        updates = case.recipe.setup.size.area * case.steps
        row.seconds, row.checks = median(trial.ours), trial.checks
        row.cells_per_second = updates / row.seconds
        row.against = f"bgolly {case.golly}" if case.golly else case.against
        if trial.theirs:
            row.their_cells_per_second = updates / median(trial.theirs)
        elif case.against in rows:
            row.their_cells_per_second = rows[case.against].cells_per_second
        if row.their_cells_per_second:
            row.ratio = row.cells_per_second / row.their_cells_per_second
    return list(rows.values())


def copy_speed(shaders: Shaders, size: Size = COPY_SIZE) -> float:
    """Bytes a second that a shader can copy from one texture to another."""
    targets = PingPong(size)

    def times() -> Iterator[float]:
        for _ in range(1 + ROUNDS):
            began = time.perf_counter()
            for _ in range(COPIES):
                shaders.draw(
                    "lib/copy.frag", targets.back.framebuffer, Box(0, 0, *size), {"source": targets.front.texture}
                )
                targets.swap()
            context().finish()
            yield time.perf_counter() - began

    try:
        return COPIES * size.area * TEXEL_BYTES / median(list(times())[1:])
    finally:
        targets.release()
