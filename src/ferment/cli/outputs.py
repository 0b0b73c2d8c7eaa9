"""What `run` writes and shows on its way."""

import tempfile
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from ferment.cli.terminal import progress_bar
from ferment.cli.watch import watching
from ferment.core.grid import Size
from ferment.study.checkpoint import Checkpoints
from ferment.study.runner import Runner
from ferment.study.series import Series
from ferment.view.palette import Look
from ferment.view.picture import Canvas
from ferment.view.recorder import recording
from ferment.world import World


class Outputs:
    """All that looks on while a run goes: at each of its stops, or whenever there is time."""

    def __init__(self, world: World, runner: Runner, every: int | None, stack: ExitStack) -> None:
        self._world, self._runner, self._every, self._stack = world, runner, every, stack
        self._at_stops: list[Callable[[], object]] = []
        self._in_passing: list[Callable[[], object]] = []
        self._at_end: list[Callable[[], object]] = []
        self._series: Series | None = None

    def add_stats(self, path: Path) -> None:
        world, start = self._world, self._runner.start
        spool = self._stack.enter_context(tempfile.TemporaryFile("w+", encoding="utf-8", newline=""))  # noqa: SIM115
        series = self._series = Series(path, spool, list(world.stats()))
        if world.generation > start and path.is_file():
            series.take_up(start, self._every or 1, world.generation)
        self._at_stops.append(lambda: series.add(world.stats()))
        self._at_end.append(series.publish)

    def add_recording(self, path: Path, size: Size, look: Look) -> None:
        canvas = self._stack.enter_context(closing(Canvas(self._world._shaders, size)))
        add = self._stack.enter_context(recording(path))
        last_alone = path.suffix.lower() == ".png" and not look.trails
        (self._at_end if last_alone else self._at_stops).append(
            lambda: add(canvas.picture(self._world._simulation, look))
        )

    def add_watch(self, look: Look) -> None:
        world = self._world
        watch = self._stack.enter_context(watching(world._simulation, world._shaders, replace(look, glow=False)))
        watch.draw()
        if self._every:
            self._at_stops.append(watch.show)
        else:
            self._in_passing.append(watch.glance)

    def add_progress_bar(self) -> None:
        runner = self._runner
        show = self._stack.enter_context(progress_bar("Running", runner.goal - runner.start))
        self._in_passing.append(lambda: show(self._world.generation - runner.start))

    def run(self, checkpoints: Checkpoints | None) -> None:
        runner, simulation, every = self._runner, self._world._simulation, self._every or 1

        def in_passing() -> None:
            for look_on in self._in_passing:
                look_on()
            if checkpoints and checkpoints.due:
                # The rows go first: a resumed run drops those past its checkpoint, but cannot make up lost ones.
                if self._series:
                    self._series.publish()
                checkpoints.save(simulation)

        runner.on_progress = in_passing
        for number, _ in enumerate(runner.stops(every if self._at_stops else None)):
            resumed_between_stops = (
                number == 0 and (simulation.generation - runner.start) % every and not runner.finished
            )
            for look_on in () if resumed_between_stops else self._at_stops:
                look_on()
        for finish in self._at_end:
            finish()
        if checkpoints:
            checkpoints.save(simulation)
