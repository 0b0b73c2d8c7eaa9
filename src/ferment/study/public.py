"""`ferment.identify` and `ferment.census`: what a world is, and what it holds."""

from dataclasses import asdict
from typing import Any

from ferment.geometry.grid import whole
from ferment.study.census.objects import find_objects, tally
from ferment.study.settling import identify as settling
from ferment.util.work import finish
from ferment.world import World, simulation_of


def identify(world: World, steps: int = settling.DEFAULT_STEPS) -> dict[str, Any]:
    """Run a copy for up to `steps` generations, and say whether it dies, stands, oscillates or travels.

    The keys are `kind`, `period`, `dx`, `dy`, `generation`, `lifespan` and `activity`.
    """
    return asdict(finish(settling.identify(simulation_of(world), whole(steps, "steps", 0))))


def census(world: World) -> dict[str, int]:
    """How many of each object it holds now, by apgcode, with the commonest first."""
    return tally(finish(find_objects(simulation_of(world))))
