"""A camera that travels with a ship, draws back as the action spreads, and otherwise keeps still."""

import math
from dataclasses import replace

import numpy as np

from ferment.core.simulation.simulation import Simulation
from ferment.view.camera import MIN_ZOOM, Camera
from ferment.view.motion import Floats, MotionEstimate

EASING = 0.3  # seconds in which it goes most of the way to a new target
# Shares of the view. It gets a new target when the pattern takes more than the first or less than the last.
MAX_FILL, TARGET_FILL, MIN_FILL = 0.94, 0.72, 0.25


class Follower:
    """Eases a camera, from where it is, toward a target that shows the action (see action.py)."""

    def __init__(self, camera: Camera, closest: float) -> None:
        self.motion = MotionEstimate()
        self.moving = False  # whether it has yet to reach its target
        self._max_zoom = closest
        self._now = replace(camera)
        self._target = replace(camera)
        self._generation: int | None = None

    def steer(self, camera: Camera, simulation: Simulation, seconds: float) -> None:
        """Move the camera for a picture that comes so long after the last."""
        generation = simulation.generation
        gained = 0 if self._generation is None else generation - self._generation
        self._generation = generation
        self.moving = False
        if not self.motion:
            return
        now, target = self._now, self._target
        for each in (now, target):
            each.view = camera.view
            each.hexagonal = camera.hexagonal
        sides = self.motion.sides_at(generation)
        if not simulation.is_open and target.zoom_to_hold(*simulation.grid.size) >= self._zoom_for(sides):
            target.fit(simulation.grid, self._max_zoom, whole_pixels=True)
            now.x, now.y = np.add((target.x, target.y), _shortest(simulation, now.x - target.x, now.y - target.y))
            self._ease(seconds)
        else:
            now.x, now.y = (now.x, now.y) + gained * self.motion.velocity
            self._update_target(sides)
            self._ease(seconds)
            self._catch_up(sides)
        camera.x, camera.y, camera.zoom = float(now.x), float(now.y), now.zoom

    def _zoom_for(self, sides: Floats) -> float:
        zoom = max(MIN_ZOOM, min(TARGET_FILL * self._target.zoom_to_hold(*sides[2:] - sides[:2]), self._max_zoom))
        return math.floor(zoom) if zoom >= 1 else zoom  # so that all cells come out the same size

    def _update_target(self, sides: Floats) -> None:
        target = self._target
        middle = (sides[:2] + sides[2:]) / 2
        if self.motion.velocity.any():
            target.x, target.y = middle
        is_small = target.zoom < min(MIN_FILL * target.zoom_to_hold(*sides[2:] - sides[:2]), self._zoom_for(sides))
        if is_small or _overhang(target, sides, MAX_FILL).any():
            target.x, target.y = middle
            target.zoom = self._zoom_for(sides)

    def _ease(self, seconds: float) -> None:
        now, target = self._now, self._target
        pixels_off = math.hypot(target.x - now.x, target.y - now.y) * now.zoom
        self.moving = pixels_off > 0.3 or abs(math.log(target.zoom / now.zoom)) > 0.001
        if not self.moving:
            now.x, now.y, now.zoom = target.x, target.y, target.zoom
            return
        share = 1 - math.exp(-seconds / EASING)
        now.x += share * (target.x - now.x)
        now.y += share * (target.y - now.y)
        now.zoom *= (target.zoom / now.zoom) ** share

    def _catch_up(self, sides: Floats) -> None:
        """Move and zoom at once as far as is needed to keep all of a fast pattern in view."""
        now = self._now
        now.zoom = max(MIN_ZOOM, min(now.zoom, now.zoom_to_hold(*sides[2:] - sides[:2])))
        now.pan(*-_overhang(now, sides, 1))


def _overhang(camera: Camera, sides: Floats, share: float) -> Floats:
    """How many pixels a box reaches beyond the middle `share` of a view, across and down, and to which side."""
    offset = np.array(camera.slanted(*(sides[:2] + sides[2:]) / 2 - (camera.x, camera.y))) * camera.zoom
    spare = (share * np.array(camera.view) - np.array(camera.span(*sides[2:] - sides[:2])) * camera.zoom) / 2
    return np.copysign(np.maximum(np.abs(offset) - spare, 0), offset)


def _shortest(simulation: Simulation, dx: float, dy: float) -> tuple[float, float]:
    """Return a move by the short way round, so that a camera that has circled a torus need not go all the way back."""
    whole = simulation.edges.shortest(math.floor(dx), math.floor(dy))
    return whole[0] + dx % 1, whole[1] + dy % 1
