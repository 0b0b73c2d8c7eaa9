"""How a rule's states lie in bit planes: one for the live cells, and then the bits of their ages or their marks."""

from collections.abc import Iterator, Sequence
from typing import Any

import moderngl
import numpy as np

from ferment.geometry.grid import Cells
from ferment.models.life.rules.lookup import AnyRule


def age_planes(rule: AnyRule) -> int:
    """Bit planes for the ages of dying cells, which run from 1 to states - 2."""
    return (rule.states - 2).bit_length()


def extra_bit_planes(rule: AnyRule) -> int:
    """How many bit planes a rule needs besides that of the live cells."""
    return ((rule.marked - 1) // 2).bit_length() if rule.marked else age_planes(rule)


def fading_defines(rule: AnyRule, specialised: bool = False) -> dict[str, object]:
    if rule.states == 2:
        return {}
    return {"FADING": 1, "AGE_PLANES": age_planes(rule), "STATES": rule.states} if specialised else {"FADING": 1}


def bit_plane_uniforms(textures: Sequence[moderngl.Texture], rule: AnyRule) -> dict[str, Any]:
    """How shaders get the live cells and the ages."""
    cells, *ages = textures
    # A shader has all its samplers whatever the rule. Those not needed get a texture that is not being drawn.
    uniforms: dict[str, Any] = {"cells": cells, "prefix_sums": cells, "age_planes": len(ages), "states": rule.states}
    if ages:
        uniforms |= {f"age{bit}": ages[min(bit, len(ages) - 1)] for bit in range(8)}
    return uniforms


def to_bit_planes(cells: Cells, rule: AnyRule) -> Iterator[Cells]:
    """The bits of the live cells, and then of the ages or the marks."""
    yield cells & np.uint8(1) if rule.marked else (cells == 1).view(np.uint8)
    for bit in range(extra_bit_planes(rule)):
        number = cells >> np.uint8(1) if rule.marked else np.maximum(cells, 1) - np.uint8(1)
        yield number >> np.uint8(bit) & np.uint8(1)


def to_states(bit_planes: Sequence[Cells], rule: AnyRule) -> Cells:
    cells, *further = bit_planes
    if further:
        number = np.bitwise_or.reduce([bits << bit for bit, bits in enumerate(further)])
        cells += 2 * number if rule.marked else number + (number > 0)  # age 1 is state 2
    return cells
