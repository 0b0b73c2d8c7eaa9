"""Where the camera points: aiming it at a new world, and following the pattern."""

import time

from ferment.app.undo.timeline import Timeline
from ferment.geometry.grid import Box, Size
from ferment.geometry.topology import Topology
from ferment.view.camera import Camera
from ferment.view.follower import Follower

SOUP_ZOOM = 4  # a soup whose cells would be too small to see opens this close
PATTERN_ZOOM = 16  # and a pattern at most this close
SURROUNDINGS = 20  # cells
IDLE_FACTOR = 10  # on a fixed grid, wait this many times as long as measuring the pattern took before measuring again
MAX_FRAME_SECONDS = 0.05  # seconds; after a rest the camera eases on from where it was


class Viewpoint:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self.camera = Camera(Size(1, 1))
        self.scale = 1.0  # the display's
        self._aimed_for: object = None
        self._refit = False
        self._follower: Follower | None = None
        self._pose_after_steering: object = None  # by the follower; anywhere else is the user's doing
        self._not_before = 0.0

    @property
    def can_follow(self) -> bool:
        """Whether the camera can follow a pattern, which needs a model whose patterns move in empty space."""
        return Topology.OPEN in self._timeline.simulation.model.grids.topologies

    @property
    def following(self) -> bool:
        return self._follower is not None

    @property
    def moving(self) -> bool:
        return self._follower is not None and self._follower.moving

    def follow(self, on: bool) -> None:
        self._follower = Follower(self.camera, PATTERN_ZOOM * self.scale) if on and self.can_follow else None
        self._pose_after_steering = self._camera_pose()

    def watch(self, *, throttled: bool) -> None:
        """Show the follower where the pattern is. That waits for the GPU."""
        simulation = self._timeline.simulation
        began = time.perf_counter()
        if not self._follower or self._timeline.goal or (throttled and began < self._not_before):
            return
        self._follower.motion.watch(simulation)
        if not simulation.is_open:  # whose rounds measure it anyway
            self._not_before = time.perf_counter() + min(IDLE_FACTOR * (time.perf_counter() - began), 1)

    def steer(self, seconds: float) -> None:
        """Move a following camera by one frame. Following ends once the user has moved the camera."""
        if self._camera_pose() != self._pose_after_steering or not self.can_follow:
            self.follow(False)
        if self._follower and not self._timeline.goal:
            self._follower.steer(self.camera, self._timeline.simulation, min(seconds, MAX_FRAME_SECONDS))
            self.camera.stay_near(self._timeline.simulation.edges)
            self._pose_after_steering = self._camera_pose()

    def aim(self, view: Size, *, hexagonal: bool = False) -> None:
        """Tell the camera its size, and point it at the world if that has another model or grid than before."""
        resized = view != self.camera.view
        self.camera.view = view
        self.camera.hexagonal = hexagonal
        if resized and self._refit:
            self._refit = False
            self.fit()
        if self._aimed_for != self._scene():
            self._aimed_for = self._scene()
            self._aim_at_new_world()
        self.camera.stay_near(self._timeline.simulation.edges)

    def reset_aim(self) -> None:
        self._aimed_for = None

    def refit_after_resize(self) -> None:
        """Call before the view changes its size. If all of the grid is in view, it stays so."""
        simulation = self._timeline.simulation
        self._refit = not simulation.is_open and self.camera.visible.holds(simulation.grid)

    def follow_cells(self, dx: int, dy: int) -> None:
        """Move the camera with cells that a resize has shifted, so that they stay where they are on the screen."""
        self.camera.x += dx
        self.camera.y += dy
        self._aimed_for = self._aimed_for and self._scene()
        self.follow(False)

    def go_to_cell(self, x: int, y: int) -> None:
        """Centre the view on a cell, and zoom in far enough to see it."""
        self.follow(False)
        self.camera.x, self.camera.y = x + 0.5, y + 0.5
        self.camera.zoom = max(self.camera.zoom, round(SOUP_ZOOM * self.scale))

    def go_to_box(self, box: Box) -> None:
        """Fit the view to a box and some of what is around it."""
        self.follow(False)
        self.camera.fit(box.grown(SURROUNDINGS), PATTERN_ZOOM * self.scale, whole_pixels=True)

    def fit(self) -> None:
        if self._timeline.simulation.is_open:
            self.fit_cells()
        else:
            simulation = self._timeline.simulation
            self.camera.fit(simulation.grid, whole_pixels=not simulation.model.appearance.smooth)

    def fit_cells(self) -> None:
        simulation = self._timeline.simulation
        cells = simulation.extents.occupied
        box = simulation.grid if cells.empty else cells.grown(2 + max(cells.size) // 8)
        self.camera.fit(box, PATTERN_ZOOM * self.scale, whole_pixels=True)
        self.follow(self.following)

    def _aim_at_new_world(self) -> None:
        self.follow(not self._timeline.spec.random)
        if not self._timeline.spec.random:
            self.fit_cells()
            return
        self.fit()
        is_one_picture = self._timeline.simulation.model.appearance.smooth  # which a close view would cut off
        if self.camera.zoom < SOUP_ZOOM / 2 * self.scale and not is_one_picture:
            self.camera.zoom = round(SOUP_ZOOM * self.scale)

    def _camera_pose(self) -> object:
        return self.camera.x, self.camera.y, self.camera.zoom

    def _scene(self) -> object:
        simulation = self._timeline.simulation
        kind = "a model file" if simulation.model.text else simulation.model.name
        return kind, None if simulation.is_open else simulation.grid
