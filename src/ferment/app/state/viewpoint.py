"""Where the camera points: when it is aimed afresh, and when it follows the pattern."""

import time

from ferment.app.history.timeline import Timeline
from ferment.geometry.grid import Box, Size
from ferment.geometry.topology import Topology
from ferment.view.camera import Camera
from ferment.view.follower import Follower

SOUP_ZOOM = 4  # a soup whose cells would be too small to see opens this close
PATTERN_ZOOM = 16  # and a pattern at most this close
SURROUNDINGS = 20  # cells
REST = 10  # on a fixed grid, wait this many times as long as measuring the pattern took before measuring again
LONGEST_FRAME = 0.05  # seconds; after a rest the camera eases on from where it was


class Viewpoint:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self.camera = Camera(Size(1, 1))
        self.scale = 1.0  # the display's
        self._aimed_at: object = None
        self._refit = False
        self._follower: Follower | None = None
        self._left_at: object = None  # by the follower; anywhere else is the user's doing
        self._not_before = 0.0

    @property
    def can_follow(self) -> bool:
        """Only where patterns roam in empty space."""
        return Topology.OPEN in self._timeline.simulation.model.grids.topologies

    @property
    def following(self) -> bool:
        return self._follower is not None

    @property
    def moving(self) -> bool:
        return self._follower is not None and self._follower.moving

    def follow(self, on: bool) -> None:
        self._follower = Follower(self.camera, PATTERN_ZOOM * self.scale) if on and self.can_follow else None
        self._left_at = self._place()

    def watch(self, *, hurried: bool) -> None:
        """Show the follower where the pattern is. That waits for the GPU."""
        simulation = self._timeline.simulation
        began = time.perf_counter()
        if not self._follower or self._timeline.goal or (hurried and began < self._not_before):
            return
        self._follower.course.watch(simulation)
        if not simulation.is_open:  # whose rounds measure it anyway
            self._not_before = time.perf_counter() + min(REST * (time.perf_counter() - began), 1)

    def steer(self, seconds: float) -> None:
        """Once in each frame. Following ends when the user takes over."""
        if self._place() != self._left_at or not self.can_follow:
            self.follow(False)
        if self._follower and not self._timeline.goal:
            self._follower.steer(self.camera, self._timeline.simulation, min(seconds, LONGEST_FRAME))
            self.camera.stay_near(self._timeline.simulation.edges)
            self._left_at = self._place()

    def aim(self, view: Size, *, hexagonal: bool = False) -> None:
        """Tell the camera its size, and point it at the world if that has another model or grid than before."""
        resized = view != self.camera.view
        self.camera.view = view
        self.camera.hexagonal = hexagonal
        if resized and self._refit:
            self._refit = False
            self.fit()
        if self._aimed_at != self._scene():
            self._aimed_at = self._scene()
            self._first_look()
        self.camera.stay_near(self._timeline.simulation.edges)

    def aim_afresh(self) -> None:
        self._aimed_at = None

    def keep_whole(self) -> None:
        """The view is about to change its size. If all of the grid is in it, it stays so."""
        simulation = self._timeline.simulation
        self._refit = not simulation.is_open and self.camera.visible.holds(simulation.grid)

    def follow_cells(self, dx: int, dy: int) -> None:
        """They have moved to a new grid, and should stay where they are on the screen."""
        self.camera.x += dx
        self.camera.y += dy
        self._aimed_at = self._aimed_at and self._scene()
        self.follow(False)

    def go_to_cell(self, x: int, y: int) -> None:
        """Close enough to see it."""
        self.follow(False)
        self.camera.x, self.camera.y = x + 0.5, y + 0.5
        self.camera.zoom = max(self.camera.zoom, round(SOUP_ZOOM * self.scale))

    def go_to_box(self, box: Box) -> None:
        """Close enough to see its shape, with some of what is around it."""
        self.follow(False)
        self.camera.fit(box.grown(SURROUNDINGS), PATTERN_ZOOM * self.scale, whole_pixels=True)

    def fit(self) -> None:
        if self._timeline.simulation.is_open:
            self.fit_cells()
        else:
            self.camera.fit(self._timeline.simulation.grid, whole_pixels=True)

    def fit_cells(self) -> None:
        simulation = self._timeline.simulation
        cells = simulation.extents.occupied
        box = simulation.grid if cells.empty else cells.grown(2 + max(cells.size) // 8)
        self.camera.fit(box, PATTERN_ZOOM * self.scale, whole_pixels=True)
        self.follow(self.following)

    def _first_look(self) -> None:
        self.follow(not self._timeline.chapter.spec.random)
        if not self._timeline.chapter.spec.random:
            self.fit_cells()
            return
        self.fit()
        if self.camera.zoom < SOUP_ZOOM / 2 * self.scale:
            self.camera.zoom = round(SOUP_ZOOM * self.scale)

    def _place(self) -> object:
        return self.camera.x, self.camera.y, self.camera.zoom

    def _scene(self) -> object:
        simulation = self._timeline.simulation
        kind = "a model file" if simulation.model.text else simulation.model.name
        return kind, None if simulation.is_open else simulation.grid
