"""`ferment.identify` and `ferment.census`: what a world is, and what it holds."""

from dataclasses import asdict
from typing import Any

from ferment.geometry.grid import whole
from ferment.gl.context import exclusive
from ferment.study.census.objects import find_objects, tally
from ferment.study.settling import identify as settling
from ferment.util.work import finish
from ferment.world import World, simulation_of


@exclusive
def identify(world: World, steps: int = settling.DEFAULT_STEPS) -> dict[str, Any]:
    """Run a copy of a Life world until its whole pattern repeats, in place or moved, and say what it is.

    Args:
        world: A world of Life or one of its relatives. It does not change.
        steps: The most generations to wait for a repeat.

    Returns:
        A dict with these keys. A value that does not apply, or is not known, is None.

        kind: "still life", "oscillator", "spaceship", "dies" or "unsettled". A gun, or ash with an escaping glider,
            never repeats as a whole and is "unsettled".
        period, dx, dy: The period of the whole pattern, and how far it moves in one.
        generation: The first generation of its cycle, or the first with no cells.
        lifespan: The generation from which the population repeats for good, if that is proved within `steps`.
        activity: The share of the places in `bounds` that differ, after `steps`, from two generations before.

    Example:
        >>> found = ferment.identify(ferment.load("glider"))
        >>> found["kind"], found["period"], found["dx"], found["dy"]
        ('spaceship', 4, 1, 1)
    """
    return asdict(finish(settling.identify(simulation_of(world), whole(steps, "steps", 0))))


@exclusive
def census(world: World) -> dict[str, int]:
    """Count the objects, such as blocks and gliders, that a Life world holds now.

    Args:
        world: A world of Life or one of its relatives. It does not change, so step it first until it has settled. Rule
            tables, twisted grids and tubes are refused.

    Returns:
        A dict of apgcodes and their counts, the commonest first. "zz_UNSETTLED" counts the groups of cells that do not
            repeat, and "zz_WALLED" those that do only because of a wall or the edge of a plane.

    Example:
        >>> ferment.census(ferment.load("glider"))
        {'xq4_153': 1}
    """
    return tally(finish(find_objects(simulation_of(world))))
