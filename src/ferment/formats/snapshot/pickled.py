"""A world inside a pickle: its snapshot, and what it ran on. Only plain values, so that the code may be rearranged."""

import io
from pathlib import Path
from typing import Any

from ferment.core.model.base import Model
from ferment.core.simulation.simulation import Simulation
from ferment.core.world_spec import WorldSpec
from ferment.formats.snapshot.snapshot import dump_snapshot, parse_snapshot
from ferment.gl.shaders import Shaders
from ferment.models.cellwise.model import CellModel


def to_state(simulation: Simulation) -> dict[str, Any]:
    dump_snapshot(simulation, data := io.BytesIO())
    return {
        "snapshot": data.getvalue(),
        "model_path": str(simulation.model.path or ""),  # which a snapshot does not hold
        "engine": simulation.engine_name,
        "shaders": str(simulation.shaders.folder or ""),
    }


def from_state(state: dict[str, Any]) -> Simulation:
    spec = spec_of_state(state)
    return spec.build(Shaders(spec.shaders))


def spec_of_state(state: dict[str, Any]) -> WorldSpec:
    """Return the spec of the world that `to_state` described. Older pickles hold the `model` in place of its path."""
    snapshot = parse_snapshot(Path("the pickled world"), state["snapshot"])
    model: Model[Any] = state.get("model", snapshot.model)
    if state.get("model_path") and isinstance(model, CellModel):
        model = model.at_path(Path(state["model_path"]))
    shaders = Path(state["shaders"]) if state["shaders"] else None
    return WorldSpec(model, snapshot.setup, False, (snapshot,), snapshot.comments, state["engine"], shaders)
