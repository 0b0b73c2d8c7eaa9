"""Where everything would go if the paste preview were placed, so that streams can be aimed without trying."""

import math
import time
from collections.abc import Iterator
from contextlib import closing

import numpy as np

from ferment.app.input.paste import Paste
from ferment.app.state.jobs import Jobs
from ferment.app.state.playback import Playback
from ferment.app.state.viewpoint import Viewpoint
from ferment.app.undo.timeline import Timeline
from ferment.core.simulation.edits import Paint
from ferment.geometry.grid import Block, Box

GENERATIONS = 480
STRIDE = 6  # generations between looks; a glider's looks still overlap
MAX_POPULATION = 10_000  # in a crowd, paths would cover everything
MAX_WORLD_BYTES = 4 << 20  # bytes
MAX_VIEW_CELLS = 1 << 21  # cells
DELAY = 0.15  # seconds for which the pattern must rest before a forecast begins
PASSED, LAST = 1, 2


class Forecast:
    def __init__(self, timeline: Timeline, playback: Playback, viewpoint: Viewpoint, jobs: Jobs, paste: Paste) -> None:
        self._timeline = timeline
        self._playback = playback
        self._viewpoint = viewpoint
        self._jobs = jobs
        self._paste = paste
        self.wanted = True
        self.paths: Block | None = None  # PASSED where cells will have been, and once it is done LAST where they end
        self.verdict = ""
        self._subject: object = None
        self._due = math.inf

    @property
    def obstacle(self) -> str:
        """Why no forecast can be made now, or an empty string if one can."""
        simulation = self._timeline.simulation
        if not self._viewpoint.can_follow:
            return f"{simulation.model.title} has none."
        if self._playback.pacer.playing or self._timeline.goal:
            return "Pause to see it."
        if (
            self._timeline.trace.latest.get("population", 0) > MAX_POPULATION
            or simulation.reader.state_bytes > MAX_WORLD_BYTES
        ):
            return "This world is too large or too crowded for it."
        if self._in_view().size.area > MAX_VIEW_CELLS:
            return "Zoom in to see it."
        return ""

    @property
    def is_waiting(self) -> bool:
        """Whether one will begin as soon as the pattern has rested."""
        return self._due < math.inf

    def toggle(self) -> None:
        self.wanted = not self.wanted

    def update(self) -> None:
        """Begin again whenever the world, the view or the pattern has changed."""
        simulation = self._timeline.simulation
        paste = self._paste
        view = self._in_view()
        subject = None
        if paste.preview and self.wanted and not self.obstacle and simulation.edges.fits(paste.box) and not view.empty:
            subject = simulation, simulation.revision, paste.preview, paste.at, paste.overwrite, view
        if subject != self._subject:
            self._subject = subject
            self.paths = None
            self.verdict = ""
            self._jobs.pop("forecast", None)
            self._due = time.perf_counter() + DELAY if subject else math.inf
        if time.perf_counter() > self._due:
            self._due = math.inf
            self._jobs["forecast"] = self._run(view, paste.paint)

    def _run(self, view: Box, paint: Paint) -> Iterator[None]:
        passed = np.zeros(view.shape, np.uint8)
        with closing(self._timeline.simulation.copy()) as copy:
            copy.apply(paint)
            for _ in range(GENERATIONS // STRIDE):
                copy.step(STRIDE)
                cells = copy.reader.pattern(view) != 0
                passed = np.where(cells, np.uint8(PASSED), passed)
                self.paths = Block(view.x, view.y, passed)
                yield
            self.paths = Block(view.x, view.y, np.where(cells, np.uint8(LAST), passed))
            self.verdict = f"In {GENERATIONS} generations: {copy.stats()['population']:,} cells"

    def _in_view(self) -> Box:
        """Return the cells in view. On a torus, only the repeat that is in the middle counts."""
        camera = self._viewpoint.camera
        simulation = self._timeline.simulation
        if not simulation.edges.wraps:
            return simulation.edges.clip(camera.visible)
        width, height = simulation.grid.size
        return camera.visible.overlap(Box(round(camera.x - width / 2), round(camera.y - height / 2), width, height))
