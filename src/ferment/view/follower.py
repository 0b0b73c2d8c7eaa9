"""A camera that travels with a ship, draws back from a growing pattern, and otherwise keeps still."""

import math
from dataclasses import replace

import numpy as np

from ferment.core.simulation.simulation import Simulation
from ferment.view.camera import FARTHEST, Camera
from ferment.view.motion import Floats, MotionEstimate

EASING = 0.3  # seconds in which it goes most of the way to a new aim
# Shares of the view. It is aimed afresh when the pattern takes more than the first or less than the last.
FULLEST, AIMED, EMPTIEST = 0.94, 0.72, 0.25


class Follower:
    def __init__(self, camera: Camera, closest: float) -> None:
        """It starts from where the camera is."""
        self.course = MotionEstimate()
        self.moving = False  # whether it has yet to reach its aim
        self._closest = closest
        self._now = replace(camera)
        self._aim = replace(camera)
        self._generation: int | None = None

    def steer(self, camera: Camera, simulation: Simulation, seconds: float) -> None:
        """Move the camera for a picture that comes so long after the last."""
        generation = simulation.generation
        gained = 0 if self._generation is None else generation - self._generation
        self._generation = generation
        self.moving = False
        if not self.course:
            return
        now, aim = self._now, self._aim
        for each in (now, aim):
            each.view = camera.view
            each.hexagonal = camera.hexagonal
        sides = self.course.sides_at(generation)
        if not simulation.is_open and aim.zoom_to_hold(*simulation.grid.size) >= self._zoom_for(sides):
            aim.fit(simulation.grid, self._closest, whole_pixels=True)
            now.x, now.y = np.add((aim.x, aim.y), _shortest(simulation, now.x - aim.x, now.y - aim.y))
            self._ease(seconds)
        else:
            now.x, now.y = (now.x, now.y) + gained * self.course.velocity
            self._take_aim(sides)
            self._ease(seconds)
            self._catch_up(sides)
        camera.x, camera.y, camera.zoom = float(now.x), float(now.y), now.zoom

    def _zoom_for(self, sides: Floats) -> float:
        zoom = max(FARTHEST, min(AIMED * self._aim.zoom_to_hold(*sides[2:] - sides[:2]), self._closest))
        return math.floor(zoom) if zoom >= 1 else zoom  # so that all cells come out the same size

    def _take_aim(self, sides: Floats) -> None:
        aim = self._aim
        middle = (sides[:2] + sides[2:]) / 2
        if self.course.velocity.any():
            aim.x, aim.y = middle
        is_small = aim.zoom < min(EMPTIEST * aim.zoom_to_hold(*sides[2:] - sides[:2]), self._zoom_for(sides))
        if is_small or _overhang(aim, sides, FULLEST).any():
            aim.x, aim.y = middle
            aim.zoom = self._zoom_for(sides)

    def _ease(self, seconds: float) -> None:
        now, aim = self._now, self._aim
        pixels_off = math.hypot(aim.x - now.x, aim.y - now.y) * now.zoom
        self.moving = pixels_off > 0.3 or abs(math.log(aim.zoom / now.zoom)) > 0.001
        if not self.moving:
            now.x, now.y, now.zoom = aim.x, aim.y, aim.zoom
            return
        share = 1 - math.exp(-seconds / EASING)
        now.x += share * (aim.x - now.x)
        now.y += share * (aim.y - now.y)
        now.zoom *= (aim.zoom / now.zoom) ** share

    def _catch_up(self, sides: Floats) -> None:
        """However fast the pattern is, easing must not lose any of it."""
        now = self._now
        now.zoom = max(FARTHEST, min(now.zoom, now.zoom_to_hold(*sides[2:] - sides[:2])))
        now.pan(*-_overhang(now, sides, 1))


def _overhang(camera: Camera, sides: Floats, share: float) -> Floats:
    """How many pixels a box reaches beyond the middle `share` of a view, across and down, and to which side."""
    offset = np.array(camera.slanted(*(sides[:2] + sides[2:]) / 2 - (camera.x, camera.y))) * camera.zoom
    spare = (share * np.array(camera.view) - np.array(camera.span(*sides[2:] - sides[:2])) * camera.zoom) / 2
    return np.copysign(np.maximum(np.abs(offset) - spare, 0), offset)


def _shortest(simulation: Simulation, dx: float, dy: float) -> tuple[float, float]:
    """A camera that has been round a torus need not go all the way back."""
    whole = simulation.edges.shortest(math.floor(dx), math.floor(dy))
    return whole[0] + dx % 1, whole[1] + dy % 1
