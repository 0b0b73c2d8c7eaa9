"""Where everything would go if the waiting pattern were placed, so that streams can be aimed without trying."""

import math
import time
from collections.abc import Iterator
from contextlib import closing

import numpy as np

from ferment.app.input.paste import Paste
from ferment.app.state.session import Session
from ferment.core.simulation.edits import Paint
from ferment.geometry.grid import Block, Box

GENERATIONS = 480
STRIDE = 6  # generations between looks; a glider's looks still overlap
MAX_POPULATION = 10_000  # in a crowd, paths would cover everything
LARGEST_WORLD = 4 << 20  # bytes
LARGEST_VIEW = 1 << 21  # cells
STILLNESS = 0.15  # seconds for which the pattern must rest before a forecast begins
PASSED, LAST = 1, 2


def _in_view(session: Session) -> Box:
    """Of a torus, the repeat that is in the middle."""
    camera = session.camera
    simulation = session.simulation
    if not simulation.edges.wraps:
        return simulation.edges.clip(camera.visible)
    width, height = simulation.grid.size
    return camera.visible.overlap(Box(round(camera.x - width / 2), round(camera.y - height / 2), width, height))


class Forecast:
    def __init__(self, session: Session, paste: Paste) -> None:
        self._session = session
        self._paste = paste
        self.wanted = True
        self.paths: Block | None = None  # PASSED where cells will have been, and once it is done LAST where they end
        self.verdict = ""
        self._subject: object = None
        self._due = math.inf

    @property
    def obstacle(self) -> str:
        """Why there can be none, if so."""
        session = self._session
        simulation = session.simulation
        if not session.viewpoint.can_follow:
            return f"{simulation.model.title} has none."
        if session.pacer.playing or session.timeline.goal:
            return "Pause to see it."
        if session.trace.latest.get("population", 0) > MAX_POPULATION or simulation.reader.state_bytes > LARGEST_WORLD:
            return "This world is too large or too crowded for it."
        if _in_view(session).size.area > LARGEST_VIEW:
            return "Zoom in to see it."
        return ""

    def toggle(self) -> None:
        self.wanted = not self.wanted

    def keep_up(self) -> None:
        """Begin again whenever the world, the view or the pattern has changed."""
        session = self._session
        simulation = session.simulation
        paste = self._paste
        view = _in_view(session)
        subject = None
        if paste.ghost and self.wanted and not self.obstacle and simulation.edges.fits(paste.box) and not view.empty:
            subject = simulation, simulation.revision, paste.ghost, paste.at, paste.overwrite, view
        if subject != self._subject:
            self._subject = subject
            self.paths = None
            self.verdict = ""
            session.jobs.pop("forecast", None)
            self._due = time.perf_counter() + STILLNESS if subject else math.inf
        if time.perf_counter() > self._due:
            self._due = math.inf
            session.jobs["forecast"] = self._run(view, paste.paint)

    def _run(self, view: Box, paint: Paint) -> Iterator[None]:
        passed = np.zeros(view.shape, np.uint8)
        with closing(self._session.simulation.copy()) as future:
            future.apply(paint)
            for _ in range(GENERATIONS // STRIDE):
                future.step(STRIDE)
                cells = future.reader.pattern(view) != 0
                passed = np.where(cells, np.uint8(PASSED), passed)
                self.paths = Block(view.x, view.y, passed)
                yield
            self.paths = Block(view.x, view.y, np.where(cells, np.uint8(LAST), passed))
            self.verdict = f"In {GENERATIONS} generations: {future.stats()['population']:,} cells"
