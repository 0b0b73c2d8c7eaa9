"""Draws the grid and the minimap into the window, and takes pictures and recordings of the grid."""

import time
from contextlib import closing
from dataclasses import replace

import moderngl
from PIL.Image import Image

from ferment.app.canvas.recording import Recording
from ferment.app.state.session import Session
from ferment.geometry.grid import Box, Size
from ferment.util.errors import counted
from ferment.view.camera import Camera
from ferment.view.palette import Look
from ferment.view.picture import Canvas
from ferment.view.renderer import Renderer

MINIMAP_IDLE_FACTOR = 40  # while running, wait this many times as long as the minimap took before redrawing it


class GridView:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._grid = Renderer(session.shaders, blend_edges=True)
        self._map = Renderer(session.shaders)
        self.map_camera = Camera(Size(1, 1))
        self.map_area: Box | None = None  # in the window; the overlay sets it in each frame
        self.recording: Recording | None = None
        self._mapped: object = None
        self._map_drawn = 0.0

    @property
    def busy(self) -> bool:
        return self._grid.sampler.busy or (self.map_area is not None and self._map.sampler.busy)

    def draw(self, framebuffer: moderngl.Framebuffer, area: Box, budget: float, *, dragging: bool) -> None:
        session = self._session
        height = framebuffer.viewport[3]
        throttled = session.pacer.playing or dragging
        full_speed = session.pacer.behind and not dragging
        postponed = full_speed and self._grid.sampler.can_wait(session.simulation)
        if not postponed:
            self._grid.look_at(session.simulation, session.camera, session.look, budget)
        jumping = (
            session.pacer.fast_forward or session.timeline.goal
        )  # trails would be of the generations passed on the way
        look = replace(session.look, trails=False) if jumping else session.look
        fade = session.viewpoint.repeat_fade
        self._grid.draw(session.camera, look, framebuffer, area._replace(y=height - area.bottom), fade)
        if self.map_area:
            map_look = replace(session.look, glow=False, trails=False)
            self._update_map(map_look, budget, throttled=throttled, postponed=postponed)
            map_area = self.map_area._replace(y=height - self.map_area.bottom)
            self._map.draw(self.map_camera, map_look, framebuffer, map_area)

    def picture(self) -> Image:
        session = self._session
        self._grid.look_at(session.simulation, session.camera, session.look)
        with closing(Canvas(session.shaders, session.camera.view)) as canvas:
            return canvas.shot(self._grid, session.look, session.camera)

    def record(self) -> None:
        """Let any recording take its picture. Call it in each frame, even of a hidden window."""
        going, self.recording = self.recording, None
        if going:
            going.poll()  # which ends it if it fails
            self.recording = going
            if going.done:
                self.stop_recording()

    def stop_recording(self) -> None:
        done = self.recording
        self.recording = None
        if done:
            done.finish()
            self._session.notices.post(f"Saved {counted(done.frames, 'picture')} to {done.path}")

    def _update_map(self, look: Look, budget: float, *, throttled: bool, postponed: bool) -> None:
        simulation = self._session.simulation
        sampler = self._map.sampler
        subject = simulation, replace(self.map_camera), look
        rested = time.perf_counter() > self._map_drawn + MINIMAP_IDLE_FACTOR * sampler.seconds
        if sampler.busy or subject != self._mapped or not throttled or (rested and not postponed):
            self._map.look_at(simulation, self.map_camera, look, 0 if self._grid.sampler.busy else budget)
            self._mapped = subject
            self._map_drawn = time.perf_counter()
