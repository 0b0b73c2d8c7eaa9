"""A recording in the window: every so many generations of a range, as the window's camera sees them."""

import math
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ferment.app.state.session import Session
from ferment.geometry.grid import Size
from ferment.util.errors import BadInput
from ferment.util.locks import claim
from ferment.view.camera import Camera
from ferment.view.film_files import require_video
from ferment.view.picture import Canvas
from ferment.view.recorder import Recorder
from ferment.view.video_settings import VideoSettings


class FrameRange(NamedTuple):
    first: int
    last: int | None  # None goes on until the user stops it
    every: int = 1


def shows_whole_grid(session: Session) -> bool:
    simulation = session.simulation
    camera = session.camera
    seen = camera.visible.grown(math.ceil(1 / camera.zoom))
    if simulation.edges.wraps:
        return camera.zoom <= camera.zoom_to_hold(*simulation.grid.size) * 1.001
    return not simulation.is_open and seen.holds(simulation.grid)


def natural_size(session: Session) -> Size:
    """Return the default size of a recording: the view's, less any empty space around a grid that is shown whole."""
    camera = session.camera
    if not shows_whole_grid(session):
        return camera.view
    zoom = math.floor(camera.zoom) if camera.zoom >= 2 else camera.zoom  # so that all cells come out the same size
    return Size(*(max(2, round(cells * zoom)) for cells in camera.span(*session.simulation.grid.size)))


class Recording:
    def __init__(self, session: Session, path: Path, video: VideoSettings, frame_range: FrameRange) -> None:
        require_video(path)
        self._session = session
        self.path = path
        self._filming = video
        self._frame_range = frame_range
        self.has_end = frame_range.last is not None
        self.frames = 0
        self.done = False
        self._due = frame_range.first
        self._recorded: object = None
        with ExitStack() as stack:
            self._canvas = stack.enter_context(closing(Canvas(session.shaders, video.size)))
            stack.enter_context(claim(path))
            self._recorder = stack.enter_context(closing(Recorder(path, video)))
            if frame_range.first != session.simulation.generation:
                session.playback.go_to_generation(frame_range.first, at_once=True)
            stack.callback(setattr, session.pacer, "generation_limit", None)
            session.pacer.generation_limit = frame_range.first
            self._stack = stack.pop_all()

    def poll(self) -> None:
        """Take a picture if one is due. Call it in each frame: the world cannot pass that generation until then."""
        session = self._session
        simulation = session.simulation
        frame_range = self._frame_range
        shown = simulation, simulation.revision, replace(session.camera), session.look
        if session.timeline.goal or shown == self._recorded:
            return
        # With no set end, it also takes what is done by hand between the generations.
        by_hand = self.frames and frame_range.last is None and not session.pacer.playing
        restarted = self.frames and simulation.generation < self._due - frame_range.every
        if simulation.generation < self._due and not by_hand and not restarted:
            return
        self._recorded = shown
        self._take_picture()
        self._due = simulation.generation + frame_range.every
        if frame_range.last is not None:
            self._due = min(self._due, frame_range.last)
            self.done = simulation.generation >= frame_range.last
            if self.frames == 1 and not self.done:
                session.playback.go_to_generation(frame_range.last, at_once=True)
        session.pacer.generation_limit = self._due

    def finish(self) -> None:
        with self._stack:
            if not self.frames:
                first = self._frame_range.first
                raise BadInput(f"The recording was stopped before generation {first:,}. Nothing is saved.")
            self._recorder.finish()

    def _take_picture(self) -> None:
        session = self._session
        with self._stack:  # a failure, such as a full disk, ends the recording and removes its scratch file
            picture = self._canvas.picture(session.simulation, session.look, self._camera())
            self._recorder.add(picture, session.simulation, session.look)
            self._stack = self._stack.pop_all()
        self.frames += 1

    def _camera(self) -> Camera:
        """Return a camera of the recording's size that shows all that the window does."""
        session = self._session
        camera = replace(session.camera, view=self._filming.size)
        if shows_whole_grid(session):
            camera.fit(session.simulation.grid)
        else:
            camera.zoom *= min(ours / theirs for ours, theirs in zip(camera.view, session.camera.view, strict=True))
        return camera
