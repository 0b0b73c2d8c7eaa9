"""Saves a long run now and then, and lets the same command take it up again."""

import hashlib
import time
from pathlib import Path
from typing import Any

from ferment.core.errors import BadInput
from ferment.core.grid import Topology
from ferment.core.recipe import Recipe
from ferment.core.simulation import Simulation
from ferment.formats.snapshot import Snapshot, read_source, write_snapshot
from ferment.sources import Options, from_snapshot
from ferment.world import World

LEAST_INTERVAL = 2.0  # seconds between saves
REST = 20  # and at least this many times as long as the last one took


class Checkpoints:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.run: dict[str, Any] = {}  # what the run started from
        self._due = 0.0

    def open(self, recipe: Recipe, steps: int) -> World:
        """The world as far as an earlier run of this recipe took it, or else at its start."""
        saved = read_source(self.path) if self.path.exists() else None
        is_source = any(isinstance(c, Snapshot) and c.path.resolve() == self.path.resolve() for c in recipe.contents)
        if isinstance(saved, Snapshot) and recipe.drawn_seed:
            recipe = recipe.with_setup(seed=saved.setup.seed)
        world = World(recipe)
        self.run = _describe_start(world._simulation, with_cells=bool(recipe.contents))
        if saved is None or is_source:
            return world
        world.close()
        way_out = "Name another file, or remove this one to start afresh."
        if not isinstance(saved, Snapshot) or not isinstance(earlier := saved.header.get("run"), dict):
            raise BadInput(f"{self.path}: this file exists and is not a checkpoint. {way_out}")
        # A setting that a later release adds is not in an older checkpoint, and is no difference.
        if name := next((name for name in earlier if earlier[name] != self.run.get(name)), None):
            detail = (
                f": its {name} is {earlier[name]}, not {self.run.get(name)}"
                if name != "cells"
                else ", with other cells"
            )
            raise BadInput(f"{self.path}: this is the checkpoint of another run{detail}. {way_out}")
        if (done := saved.setup.generation - self.run["start"]) > steps:
            raise BadInput(f"{self.path}: this run has already taken {done} steps. Raise --steps to go on.")
        limit = recipe.setup.max_size if saved.setup.topology == Topology.OPEN else None
        return World(from_snapshot(saved, Options(max_size=limit, engine=recipe.engine, shaders=recipe.shaders)))

    @property
    def due(self) -> bool:
        return time.perf_counter() >= self._due

    def save(self, simulation: Simulation) -> None:
        began = time.perf_counter()
        write_snapshot(simulation, self.path, self.run)
        ended = time.perf_counter()
        self._due = ended + max(LEAST_INTERVAL, REST * (ended - began))


def _describe_start(simulation: Simulation, *, with_cells: bool) -> dict[str, Any]:
    digest = hashlib.sha256(repr(tuple(simulation.bounds)).encode())
    for band in simulation.bounds.bands() if with_cells else ():
        digest.update(simulation.read(band).data)
    return {
        "model": simulation.model.name,
        "topology": str(simulation.topology),
        "size": str(simulation.bounds.size),
        "seed": simulation.engine.seed,
        "start": simulation.generation,
        **simulation.parameters.model_dump(),
        "cells": digest.hexdigest(),
    }
