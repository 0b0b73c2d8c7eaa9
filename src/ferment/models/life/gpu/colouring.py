"""What Life's colouring shaders are given, for a world whose states are kinds of cell or ages."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ferment.models.life.describe.colours import FAR_WEIGHTS, SUPER_STATE_INKS, table_inks
from ferment.models.life.gpu.states import fading_defines
from ferment.models.life.rules.lookup import AnyRule
from ferment.models.life.rules.tables.table import Table


def colouring_defines(rule: AnyRule) -> dict[str, object]:
    if rule.marked:
        return {"FADING": 1, "KINDS": 1, "MARKS": 1}
    return fading_defines(rule) | ({"KINDS": 1} if isinstance(rule, Table) else {})


def colouring_uniforms(rule: AnyRule, given: Mapping[str, Any]) -> dict[str, Any]:
    """What shaders/life/read/inks.glsl takes, from the inks and the `level` that the view has given."""
    if not rule.marked and not isinstance(rule, Table):
        return {}
    names = ("empty", *table_inks(rule)) if isinstance(rule, Table) else SUPER_STATE_INKS[: rule.marked]
    inks = np.zeros((256, 4))
    inks[: len(names)] = [(*given[f"ink_{name}"], 1) for name in names]
    if rule.marked and given["level"]:
        inks[: len(names), 3] = FAR_WEIGHTS[: len(names)]
    words = np.rint(255 * inks).astype(np.uint8).view("<u4")
    return {"state_inks": list(map(tuple, words.reshape(-1, 4).tolist()))}
