"""The colours of a world whose states are kinds of cell, and not the ages of dying ones."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ferment.core.legend import Ink
from ferment.models.life.kernel import fading_defines
from ferment.models.life.rules import AnyRule
from ferment.models.life.tables.table import Table

HISTORY_INKS = {
    "once_alive": Ink(dark="1c2f57", light="d5dff5"),
    "marked_alive": Ink(dark="fff0fb", light="7a1f6b"),
    "marked": Ink(dark="c4384f", light="f08c9b"),
    "start": Ink(dark="ffd84d", light="c98a00"),
    "wall": Ink(dark="6b7585", light="858e9c"),
}
HISTORY_STATE_INKS = ("empty", "high", *HISTORY_INKS)
FAR_WEIGHTS = (0, 1, 0.1, 1, 0.5, 1, 0.5)  # of those, where cells share a pixel, so that trails do not hide the living


def table_inks(table: Table) -> dict[str, Ink]:
    return {f"state_{state}": ink for state, ink in enumerate(table.inks) if state}


def colouring_defines(rule: AnyRule) -> dict[str, object]:
    if rule.marked:
        return {"FADING": 1, "KINDS": 1, "MARKS": 1}
    return fading_defines(rule) | ({"KINDS": 1} if isinstance(rule, Table) else {})


def colouring_uniforms(rule: AnyRule, given: Mapping[str, Any]) -> dict[str, Any]:
    """What shaders/life/inks.glsl takes, from the inks and the `level` that the view has given."""
    if not rule.marked and not isinstance(rule, Table):
        return {}
    names = ("empty", *table_inks(rule)) if isinstance(rule, Table) else HISTORY_STATE_INKS
    inks = np.zeros((256, 4))
    inks[: len(names)] = [(*given[f"ink_{name}"], 1) for name in names]
    if rule.marked and given["level"]:
        inks[: len(names), 3] = FAR_WEIGHTS
    words = np.rint(255 * inks).astype(np.uint8).view("<u4")
    return {"state_inks": list(map(tuple, words.reshape(-1, 4).tolist()))}
