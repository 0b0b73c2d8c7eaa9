"""Draws the grid and the minimap into the window, and takes pictures and recordings of the grid."""

import time
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import moderngl
from PIL.Image import Image

from ferment.app.state.session import Session
from ferment.core.errors import BadInput
from ferment.core.grid import Box, Size
from ferment.core.locks import claim
from ferment.view.camera import Camera
from ferment.view.picture import Canvas
from ferment.view.recorder import is_film, recording
from ferment.view.renderer import Renderer

MINIMAP_REST = 40  # while running, wait this many times as long as the minimap took before redrawing it


class Recording:
    def __init__(self, session: Session, path: Path) -> None:
        self.path, self.frames = path, 0
        with ExitStack() as stack:
            self.canvas = stack.enter_context(closing(Canvas(session.shaders, session.camera.view)))
            stack.enter_context(claim(path))
            self.add = stack.enter_context(recording(path))
            self.stack = stack.pop_all()


class Screen:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._grid, self._map = Renderer(session.shaders), Renderer(session.shaders)
        self.map_camera = Camera(Size(1, 1))
        self.map_area: Box | None = None  # in the window; the overlay sets it in each frame
        self.recording: Recording | None = None
        self._recorded: object = None
        self._mapped: object = None
        self._map_drawn = 0.0

    @property
    def busy(self) -> bool:
        return self._grid.sampler.busy or (self.map_area is not None and self._map.sampler.busy)

    def draw(self, framebuffer: moderngl.Framebuffer, area: Box, budget: float, *, dragging: bool) -> None:
        session, height = self._session, framebuffer.viewport[3]
        hurried, flat_out = session.pacer.playing or dragging, session.pacer.behind and not dragging
        put_off = flat_out and not self.recording and self._grid.sampler.can_wait(session.simulation)
        if not put_off:
            self._grid.look_at(session.simulation, session.camera, session.look, budget)
        self._grid.draw(session.camera, session.look, framebuffer, area._replace(y=height - area.bottom))
        if self.map_area:
            look, sampler = replace(session.look, glow=False, trails=False), self._map.sampler
            subject = session.simulation, session.simulation.grid, look
            rested = time.perf_counter() > self._map_drawn + MINIMAP_REST * sampler.seconds
            if sampler.busy or subject != self._mapped or not hurried or (rested and not put_off):
                self._map.look_at(session.simulation, self.map_camera, look, budget * (not self._grid.sampler.busy))
                self._mapped, self._map_drawn = subject, time.perf_counter()
            self._map.draw(self.map_camera, look, framebuffer, self.map_area._replace(y=height - self.map_area.bottom))
        if self.recording and not self._grid.sampler.busy:
            self._record(self.recording)

    def picture(self) -> Image:
        session = self._session
        self._grid.look_at(session.simulation, session.camera, session.look)
        with closing(Canvas(session.shaders, session.camera.view)) as canvas:
            return canvas.shot(self._grid, session.look, session.camera)

    def start_recording(self, path: Path) -> None:
        if not is_film(path):
            raise BadInput(f"{path}: a recording's name must end in .gif or .mp4.")
        self.recording, self._recorded = Recording(self._session, path), None
        self._record(self.recording)

    def stop_recording(self) -> None:
        done, self.recording = self.recording, None
        if done:
            done.stack.close()
            self._session.notices.post(f"Saved {done.frames:,} pictures to {done.path}")

    def _record(self, to: Recording) -> None:
        """A picture for each change, so that a pause leaves no gap."""
        session = self._session
        shown = session.simulation, session.simulation.revision, replace(session.camera), session.look
        if shown != self._recorded:
            self._recorded, self.recording = shown, None
            with to.stack:  # a failure, such as a full disk, ends the recording and removes its scratch file
                to.add(to.canvas.shot(self._grid, session.look, session.camera))
                to.stack, to.frames, self.recording = to.stack.pop_all(), to.frames + 1, to
