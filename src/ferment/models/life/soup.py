"""A random start. Under a table its live cells take all states alike; under any other rule they are in state 1."""

from typing import Any, NamedTuple

import numpy as np

from ferment.core.engine.base import Setup
from ferment.core.hash_rng import HashRng, fixed
from ferment.geometry.grid import Box, Cells
from ferment.models.life.rules.tables.table import Table

SOUP_DRAW = 0  # the purpose of the one random draw that Life makes


def soup_cells(setup: Setup, box: Box) -> Cells:
    """The high half of a roll says whether a cell is alive, and the low half picks its state."""
    rolled = HashRng(setup.seed, 0, box).roll(SOUP_DRAW)
    alive = (rolled >> 16 < fixed(setup.parameters.density)).view(np.uint8)
    if (kinds := _live_states(setup)) == 1:
        return alive
    return alive * (1 + ((rolled & 0xFFFF) * kinds >> 16)).astype(np.uint8)


class SoupPass(NamedTuple):
    """For shaders/life/edit/soup.glsl."""

    uniforms: dict[str, Any]
    defines: dict[str, object]


def soup_passes(setup: Setup) -> list[SoupPass]:
    """One for each plane that the soup has cells in."""
    kinds = _live_states(setup)
    shared = {"key": HashRng(setup.seed, 0, setup.grid).key(SOUP_DRAW), "density": fixed(setup.parameters.density)}
    defines: dict[str, object] = {"LIVE_STATES": kinds} if kinds > 1 else {}
    return [SoupPass({**shared, "bit_plane": plane}, defines) for plane in range(1 + (kinds - 1).bit_length())]


def _live_states(setup: Setup) -> int:
    rule = setup.parameters.parsed_rule
    return rule.states - 1 if isinstance(rule, Table) else 1
