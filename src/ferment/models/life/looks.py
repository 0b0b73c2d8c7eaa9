"""The colours of a world whose states are kinds of cell, and not the ages of dying ones."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ferment.core.legend import Ink
from ferment.models.life.kernel import fading_defines
from ferment.models.life.rules import AnyRule
from ferment.models.life.tables.table import Table


def table_inks(table: Table) -> dict[str, Ink]:
    return {f"state_{state}": ink for state, ink in enumerate(table.inks) if state}


def colouring_defines(rule: AnyRule) -> dict[str, object]:
    return fading_defines(rule) | ({"KINDS": 1} if isinstance(rule, Table) else {})


def colouring_uniforms(rule: AnyRule, inks: Mapping[str, Any]) -> dict[str, Any]:
    """What shaders/life/inks.glsl takes beside the palette's `inks`."""
    if not isinstance(rule, Table):
        return {}
    colours = np.zeros((256, 4), np.uint8)
    colours[1 : rule.states] = np.rint([(*inks[f"ink_{name}"], 1) for name in table_inks(rule)] * np.array(255))
    return {"state_inks": list(map(tuple, colours.view("<u4").reshape(-1, 4).tolist()))}
