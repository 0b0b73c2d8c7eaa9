"""A world inside a pickle: its snapshot, and what it ran on."""

import io
from pathlib import Path
from typing import Any

from ferment.core.engine import Setup
from ferment.core.recipe import Recipe
from ferment.core.simulation import Simulation
from ferment.formats.snapshot import dump_snapshot, parse_snapshot
from ferment.formats.snapshot_header import V1_DEFAULT_MAX_SIZE
from ferment.gl.shaders import Shaders


def to_state(simulation: Simulation) -> dict[str, Any]:
    dump_snapshot(simulation, data := io.BytesIO())
    return {
        "snapshot": data.getvalue(),
        "model": simulation.model,  # with its file's path, which a snapshot does not hold
        "engine": simulation.engine_name,
        "shaders": simulation.shaders.folder,
    }


def revived(attributes: dict[str, Any]) -> dict[str, Any]:
    """A pickled World's attributes, with a living Simulation."""
    attributes = dict(attributes)
    attributes.pop("_recipe", None)  # only the first release has these two
    shaders = attributes.pop("_shaders", None)
    if isinstance(attributes["_open"], Simulation):
        attributes["_open"] = _from_first_release(vars(attributes["_open"]), Shaders(shaders.folder))
    elif attributes["_open"]:
        attributes["_open"] = _from_state(attributes["_open"])
    return attributes


def _from_state(state: dict[str, Any]) -> Simulation:
    snapshot = parse_snapshot(Path("the pickled world"), state["snapshot"])
    recipe = Recipe(state["model"], snapshot.setup, False, (snapshot,), snapshot.comments, state["engine"])
    return recipe.build(Shaders(state["shaders"]))


def _from_first_release(old: dict[str, Any], shaders: Shaders) -> Simulation:
    """It pickled the objects themselves, on the reference engine only. They come back as shells of attributes."""
    model = old["model"]
    engine = vars(old["engine"])
    max_size = None if old["max_size"] == V1_DEFAULT_MAX_SIZE else old["max_size"]
    setup = Setup(
        engine["size"],
        old["topology"],
        engine["seed"],
        engine["parameters"],
        engine["generation"],
        old["origin"],
        max_size,
    )
    found = vars(engine["_grid"]) if "_grid" in engine else {"state": engine["_cells"]}
    simulation = Simulation(model, setup, "reference", shaders)
    simulation.comments = old["comments"]
    simulation.write(*setup.origin, {field.name: found[field.name].astype(field.dtype) for field in model.stored})
    simulation.set_values({value.name: found.get(value.name, 0) for value in model.world_values})
    return simulation
