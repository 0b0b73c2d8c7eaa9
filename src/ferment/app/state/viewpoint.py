"""Where the camera points: aiming it at a new world, keeping that fitted to the view, and following the pattern."""

import math
import time
from collections.abc import Callable

from ferment.app.undo.timeline import Timeline
from ferment.formats.patterns.viewer_script import ViewerScript
from ferment.geometry.grid import Box, Size
from ferment.geometry.topology import Topology
from ferment.sources import viewer_script_of
from ferment.view.action import action_box
from ferment.view.camera import Camera
from ferment.view.follower import Follower

SOUP_ZOOM = 4  # a soup whose cells would be too small to see opens this close
PATTERN_ZOOM = 16  # and a pattern at most this close
SURROUNDINGS = 20  # cells
IDLE_FACTOR = 20  # while running, wait this many times as long as measuring the pattern took before measuring again
SEARCH_INTERVAL = 0.25  # seconds, at full speed, between looks for ships that leave: each look drains a card's queue
MAX_FRAME_SECONDS = 0.05  # seconds; after a rest the camera eases on from where it was
REPEAT_FADE = 0.85  # how faint a torus's repeats are while they show
REPEAT_ONSET = 24  # pixels that the view has moved off the grid when they are fully there


class Viewpoint:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self.camera = Camera(Size(1, 1))
        self.scale = 1.0  # the display's
        self._aimed_for: object = None
        self._refit: Callable[[], None] | None = None  # what to do when the view's size changes
        self._follower: Follower | None = None
        self._own_pose: object = None  # where this class last put the camera. Anywhere else is the user's doing
        self._not_before = 0.0
        self._script: tuple[object, ViewerScript] = None, ViewerScript()

    @property
    def script(self) -> ViewerScript:
        """How the world's file asks to be viewed."""
        spec = self._timeline.spec
        if self._script[0] is not spec:
            self._script = spec, viewer_script_of(spec)
        return self._script[1]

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

    @property
    def repeat_fade(self) -> float:
        """How far a torus's repeats are faded out. They are hidden until the view moves across the grid's edge."""
        camera, grid = self.camera, self._timeline.simulation.grid
        moved = math.hypot(camera.x - grid.width / 2, camera.y - grid.height / 2) * camera.zoom
        return 1 - (1 - REPEAT_FADE) * min(max(moved - 1, 0) / REPEAT_ONSET, 1)

    def hides(self, x: int, y: int) -> bool:
        """Return whether a place is in one of a torus's repeats, while those are hidden."""
        simulation = self._timeline.simulation
        return simulation.edges.wraps and self.repeat_fade == 1 and not simulation.grid.holds(Box(x, y, 1, 1))

    def follow(self, on: bool) -> None:
        self._stop_if_user_moved()
        self._follower = Follower(self.camera, PATTERN_ZOOM * self.scale) if on and self.can_follow else None
        if self._follower:
            self._refit = self._fit_action
        elif self._refit == self._fit_action:
            self._refit = None

    def watch(self, *, throttled: bool, at_full_speed: bool = False) -> None:
        """Show the follower where the pattern is. That waits for the GPU."""
        began = time.perf_counter()
        if not self._follower or self._timeline.goal or (throttled and began < self._not_before):
            return
        self._follower.motion.watch(self._timeline.simulation)
        least = SEARCH_INTERVAL if at_full_speed and self._follower.motion.has_escapes else 0
        self._not_before = time.perf_counter() + min(max(IDLE_FACTOR * (time.perf_counter() - began), least), 1)

    def steer(self, seconds: float) -> None:
        """Move a following camera by one frame."""
        self._stop_if_user_moved()
        if not self.can_follow:
            self.follow(False)
        if self._follower and not self._timeline.goal:
            self._follower.steer(self.camera, self._timeline.simulation, min(seconds, MAX_FRAME_SECONDS))
            self._note_own_pose()

    def aim(self, view: Size, *, hexagonal: bool = False) -> None:
        """Tell the camera its size, and point it at the world if that has another model or grid than before."""
        self._stop_if_user_moved()
        reshaped = (view, hexagonal) != (self.camera.view, self.camera.hexagonal)
        self.camera.view = view
        self.camera.hexagonal = hexagonal
        if self._aimed_for != self._scene():
            self._aimed_for = self._scene()
            self._aim_at_new_world()
        elif reshaped and self._refit:
            self._refit()
        self._note_own_pose()

    def reset_aim(self) -> None:
        self._aimed_for = None

    def follow_cells(self, dx: int, dy: int) -> None:
        """Move the camera with cells that a resize has shifted, so that they stay where they are on the screen."""
        self.camera.x += dx
        self.camera.y += dy
        self._aimed_for = self._aimed_for and self._scene()
        self._stop_steering()

    def go_to_cell(self, x: int, y: int) -> None:
        """Centre the view on a cell, and zoom in far enough to see it."""
        self._stop_steering()
        self.camera.x, self.camera.y = x + 0.5, y + 0.5
        self.camera.zoom = max(self.camera.zoom, round(SOUP_ZOOM * self.scale))

    def go_to_box(self, box: Box) -> None:
        """Fit the view to a box and some of what is around it."""
        self._stop_steering()
        self.camera.fit(box.grown(SURROUNDINGS), PATTERN_ZOOM * self.scale, whole_pixels=True)

    def fit(self) -> None:
        if self._timeline.simulation.is_open:
            self.fit_cells()
            return
        self._stop_steering()
        self.camera.fit(self._timeline.simulation.grid)
        self._refit = self.fit
        self._note_own_pose()

    def fit_cells(self) -> None:
        """Show every cell. Following goes on, unless it would at once turn away from some of them."""
        self._stop_if_user_moved()
        keeps_following = self._follower is not None and not self._follower.motion.has_escapes
        self._fit_around(self._timeline.simulation.extents.occupied)
        self.follow(keeps_following)

    def _fit_action(self) -> None:
        extents = self._timeline.simulation.extents
        if not extents.occupied.empty:
            action = action_box(self._timeline.simulation)
            self._fit_around(extents.occupied if action == extents.live else action)
        self.follow(True)

    def _fit_around(self, cells: Box) -> None:
        box = self._timeline.simulation.grid if cells.empty else cells.grown(2 + max(cells.size) // 8)
        self.camera.fit(box, PATTERN_ZOOM * self.scale, whole_pixels=True)
        self._refit = None
        self._note_own_pose()

    def _aim_at_new_world(self) -> None:
        simulation = self._timeline.simulation
        self._stop_steering()
        if self._timeline.spec.random or not self.can_follow:
            self._aim_at_grid()
            return
        self._fit_around(simulation.extents.occupied)
        if self.script.sets_view and self._timeline.resized_at is None:
            values = self.script.values
            self.camera.x, self.camera.y = values["X"], values["Y"]
            self.camera.zoom = values["ZOOM"] * self.scale if "ZOOM" in values else self.camera.zoom
        else:
            self._fit_action()

    def _aim_at_grid(self) -> None:
        """Show all of the grid, unless its cells would be too small to make anything out."""
        appearance = self._timeline.simulation.model.appearance
        self.fit()
        least = 1 if appearance.needs_contrast else 0.5
        if self.camera.zoom >= least * self.scale or appearance.smooth:  # which is one picture, and not to be cut off
            return
        if self._timeline.spec.random:
            self.camera.zoom = round(SOUP_ZOOM * self.scale)
            self._refit = None
        else:
            self._fit_around(self._timeline.simulation.extents.occupied)

    def _note_own_pose(self) -> None:
        """Keep the camera near the grid, and remember that it was not the user who put it there."""
        self.camera.stay_near(self._timeline.simulation.edges)
        self._own_pose = self._camera_pose()

    def _stop_if_user_moved(self) -> None:
        """Leave the camera alone once the user has moved it."""
        if self._camera_pose() != self._own_pose:
            self._stop_steering()
            self._own_pose = self._camera_pose()

    def _stop_steering(self) -> None:
        self._follower = self._refit = None

    def _camera_pose(self) -> object:
        return self.camera.x, self.camera.y, self.camera.zoom

    def _scene(self) -> object:
        simulation = self._timeline.simulation
        kind = "a model file" if simulation.model.text else simulation.model.name
        return kind, None if simulation.is_open else simulation.grid
