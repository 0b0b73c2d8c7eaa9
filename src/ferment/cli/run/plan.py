"""Drives a run's outputs. Bad ones are refused before the first step, and after it no failure costs another file.

A checkpoint is saved only when every earlier row and picture is on disk, so a run that resumes from it misses none.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from ferment.cli.run.until import Until
from ferment.cli.terminal import tell
from ferment.core.simulation.runner import Runner
from ferment.study.outputs.checkpoint import Checkpoints
from ferment.study.outputs.destinations import Destinations
from ferment.study.outputs.final_world import FinalWorldOutput
from ferment.study.outputs.output import Output, RunProgress
from ferment.study.outputs.recording import RecordingOutput
from ferment.study.outputs.stats import StatsOutput
from ferment.util.errors import FermentError, warn
from ferment.util.files import FileInUse
from ferment.view.palette import Look
from ferment.view.video_settings import VideoSettings


class RunPlan:
    """The outputs of one run. Call `add`, `run`, `finish` and `close`, in that order."""

    def __init__(self, runner: Runner, every: int, checkpoints: Checkpoints | None, until: Until) -> None:
        self._until = until
        self._runner = runner
        self._every = every
        self._checkpoints = checkpoints
        self.at_stops: list[Callable[[], object]] = []  # callbacks that draw in the terminal
        self.on_progress: list[Callable[[], object]] = []  # callbacks for after each whole step
        self.failed = False
        self._outputs: list[Output] = []  # those that have not failed
        self._is_behind = False  # whether an output has lost rows or pictures, which the checkpoint must not pass
        self._over_source: Output | None = None  # the one that replaces what a resumed run would need
        self._progress = RunProgress()
        self._last_stop: int | None = None

    def add(self, files: Destinations, video: VideoSettings, look: Look, *, source_is_out: bool) -> None:
        runner = self._runner
        simulation = runner.simulation
        earlier, first = (self._checkpoints.earlier, self._checkpoints.first) if self._checkpoints else (None, None)
        if files.stats:
            self._outputs.append(stats := StatsOutput(files.stats, simulation))
            if earlier:
                stats.resume(earlier.rows, first, self._every)
        if files.record:
            self._outputs.append(recording := RecordingOutput(files.record, simulation, video, look))
            if earlier and not recording.resume(earlier.pictures, more_steps=not runner.finished):
                self._outputs.pop().close()
                self._progress.pictures = earlier.pictures
        if files.out:  # last, as the others decide whether it may replace the SOURCE
            steps = 0 if runner.finished else runner.goal - simulation.generation
            self._outputs.append(FinalWorldOutput(files.out, simulation, steps))
            if source_is_out and self._checkpoints:
                self._over_source = self._outputs[-1]

    def run(self) -> None:
        runner = self._runner
        simulation = runner.simulation
        runner.on_progress = self._report_progress
        stopping = [output for output in self._outputs if output.wants_stops]
        every = self._every if self.at_stops or stopping else None
        only_counted = not self.at_stops and all(output.only_counts for output in stopping)
        with self._isolating_failure():
            for _ in runner.stops(every, only_counted=only_counted):
                if (simulation.generation - runner.start) % self._every == 0:  # a resumed run may begin between two
                    self._stop()
        simulation.drop_step()
        if self._last_stop != simulation.generation:
            with self._isolating_failure():
                self._stop()
        self.catch_up()

    def catch_up(self) -> None:
        """Wait for the rows that are still on the GPU."""
        for output in list(self._outputs):
            with self._isolating_failure(output):
                output.catch_up()

    def finish(self) -> None:
        for output in list(self._outputs):
            if output is self._over_source and (self._is_behind or not self._runner.finished):
                tell("--out is the SOURCE, which resuming needs, so it is written only when the run is done.")
                continue
            with self._isolating_failure(output):
                output.finish(self._progress)
        if self._checkpoints and self._is_behind:
            tell(f"{self._checkpoints.path} has not gone past the failure, so the same command writes what is missing.")
        elif self._checkpoints:
            self._progress.done = self._runner.finished and not self.failed
            with self._isolating_failure():
                self._save(self._checkpoints, self._progress)

    def close(self) -> None:
        for output in self._outputs:
            output.close()

    def _stop(self) -> None:
        self._last_stop = self._runner.simulation.generation
        for output in [output for output in self._outputs if output.wants_stops]:
            with self._isolating_failure(output):
                output.at_stop()
        for callback in self.at_stops:
            callback()

    def _report_progress(self) -> None:
        for callback in self.on_progress:
            callback()
        if self._checkpoints and self._checkpoints.due and not self._is_behind:
            began = time.perf_counter()
            with self._trying_again_later():
                self._save_mid_run(self._checkpoints)
            self._checkpoints.schedule_next(time.perf_counter() - began)

    def _save_mid_run(self, checkpoints: Checkpoints) -> None:
        progress = RunProgress()
        self.catch_up()
        if self._is_behind:
            return
        for output in list(self._outputs):
            with nullcontext() if output.may_retry else self._isolating_failure(output):
                output.before_checkpoint(progress)
            if self._is_behind:
                return
        self._save(checkpoints, progress)

    def _save(self, checkpoints: Checkpoints, progress: RunProgress) -> None:
        self._until.note(self._runner, progress)
        checkpoints.save(self._runner.simulation, progress)

    @contextmanager
    def _isolating_failure(self, output: Output | None = None) -> Iterator[None]:
        """Report a failure in the block, and go on without the `output` that it came from."""
        try:
            yield
        except FileInUse as error:
            warn(str(error))
        except (FermentError, MemoryError) as error:
            self._fail(error)
            if output:
                self._is_behind |= output.holds_history
                self._outputs.remove(output)
                output.close()

    @contextmanager
    def _trying_again_later(self) -> Iterator[None]:
        try:
            yield
        except FermentError as error:
            warn(str(error))

    def _fail(self, error: Exception) -> None:
        self.failed = True
        tell(f"error: {error}" if isinstance(error, FermentError) else "error: this machine ran out of memory.")
