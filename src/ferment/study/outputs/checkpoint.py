"""Saves a long run now and then, and lets the same command resume it."""

import hashlib
import time
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ferment.core.model.conditions import Condition
from ferment.core.model.fields import Stats
from ferment.core.search_path import texts_in
from ferment.core.simulation.simulation import Simulation
from ferment.core.world_spec import WorldSpec
from ferment.formats.snapshot.snapshot import Snapshot, read_source, write_snapshot
from ferment.gl.shading.sources import copies_digest
from ferment.models.cellwise.shipped import under_stored_text
from ferment.sources import Options, from_snapshot, start
from ferment.study.digest import events_digest, inputs_digest, shape_digest, world_digest
from ferment.study.outputs.output import RunProgress
from ferment.util.errors import BadInput, printable, warn

MIN_INTERVAL = 2.0  # seconds between saves
MIN_INTERVAL_RATIO = 20  # the interval is also at least this many times as long as the last save took
OWN_KEYS = ("start", "cells", "pages")  # of a run's description, which a model may use for parameters too
# Further keys, which no parameter can have as its name.
WORLD, SHADERS, INPUTS = "all fields", "shader copies", "its inputs"
WAY_OUT = "Name another file, or remove this one to start afresh."


class Checkpoints:
    """The checkpoint file of one run."""

    def __init__(self, path: Path, steps: int) -> None:
        self.path = path
        self._steps = steps
        self.earlier: RunProgress | None = None  # of the run whose outputs this one carries on
        self.first: Stats | None = None  # of the run's start, if it is resumed and that can still be made
        self._run: dict[str, Any] = {}  # what the run started from
        self.in_place = False  # whether the checkpoint is the SOURCE too
        self._due = 0.0

    @property
    def start(self) -> int:
        return int(self._run["start"])

    @property
    def _earlier_fault(self) -> str:
        return self.earlier.fault if self.earlier else ""

    @property
    def due(self) -> bool:
        return time.perf_counter() >= self._due

    @cached_property
    def _saved(self) -> Snapshot | bytes | None:
        return read_source(self.path) if self.path.exists() else None

    def under_stored_text(self) -> AbstractContextManager[None]:
        """Read the SOURCE within this, so that a built-in model is as it was when the run began."""
        if not isinstance(self._saved, Snapshot):
            return nullcontext()
        return under_stored_text(self._saved.model.name, self._saved.model.text)

    def open(self, spec: WorldSpec, condition: Condition | None) -> Simulation:
        """Return the world as far as an earlier run of this spec took it, or else at its start."""
        simulation = self._open(spec, str(condition or ""))
        if self._earlier_fault:
            warn(f"before {self.path} was saved, this run went wrong. {printable(self._earlier_fault)}")
        return simulation

    def _open(self, spec: WorldSpec, condition: str) -> Simulation:
        saved = self._saved
        if isinstance(saved, Snapshot) and spec.drawn_seed:
            spec = spec.with_setup(seed=saved.setup.seed)
        simulation = start(spec)
        self._run = _describe_start(simulation, spec)
        if saved is None:
            return simulation
        if isinstance(saved, Snapshot) and spec.comes_from(self.path):
            self._resume_in_place(saved, condition)
            return simulation
        with closing(simulation):
            if not isinstance(saved, Snapshot) or not isinstance(saved.header.get("run"), dict):
                raise BadInput(f"{self.path}: this file exists and is not a checkpoint. {WAY_OUT}")
            if saved.model.name == spec.model.name and saved.model != spec.model:
                raise BadInput(f"{self.path}: this is the checkpoint of another text of the model. {WAY_OUT}")
            self._require_same_run(saved, self._run | _as_before_version_5(simulation, spec, saved.header["run"]))
            if saved.setup.generation > self.start:
                self.earlier = self._progress_in(saved)
                self.first = simulation.stats()
        resumed = from_snapshot(saved, Options(engine=spec.engine, shaders=spec.shaders))
        model = spec.model if spec.model.text else resumed.model  # a model file knows its path
        return start(
            replace(resumed, model=model, search_path=spec.search_path).with_setup(max_size=spec.setup.max_size)
        )

    def save(self, simulation: Simulation, progress: RunProgress) -> None:
        progress.steps = self._steps
        progress.in_place = self.in_place
        simulation.counts.check_faults()
        progress.fault = self._earlier_fault or simulation.faults.first
        write_snapshot(simulation, self.path, {"run": self._run, "progress": progress.model_dump()})

    def schedule_next(self, seconds_spent: float) -> None:
        """Set when the next save is due, given how long the last one took."""
        self._due = time.perf_counter() + max(MIN_INTERVAL, MIN_INTERVAL_RATIO * seconds_spent)

    def _resume_in_place(self, saved: Snapshot, condition: str) -> None:
        """The SOURCE is the checkpoint. The same command ends its unfinished run, and any other begins a new one."""
        self.in_place = True
        progress = self._progress_in(saved)
        run = saved.header.get("run")
        if not progress.in_place or progress.done or not isinstance(run, dict) or type(run.get("start")) is not int:
            return
        if saved.setup.generation > run["start"]:
            self.earlier = progress  # either way, as the earlier rows and pictures cannot be made again
        moving = {*OWN_KEYS, WORLD, "size"} if saved.setup.topology.is_open else {*OWN_KEYS, WORLD}
        # What an event has set since is no other option.
        moving |= {_key(name) for event in saved.script.applied(self.start) for name in event.values}
        has_same_end = progress.steps == self._steps and progress.condition == condition
        if has_same_end and all(run[name] == self._run.get(name) for name in run.keys() - moving):
            self._run = run
        else:
            warn(
                f"{self.path} holds an unfinished run with other options. A new one begins at generation {self.start}."
            )

    def _require_same_run(self, saved: Snapshot, run: dict[str, Any]) -> None:
        earlier = saved.header["run"]
        # A setting that a later release adds is not in an older checkpoint, and is no difference.
        for name in earlier:
            if name != "events" and earlier[name] != run.get(name):
                detail = f": its {name} is {earlier[name]}, not {run.get(name)}"
                if name in ("cells", "pages", WORLD):
                    detail = ", with other cells"
                elif name == SHADERS:
                    detail = ", under other shader copies"
                elif name == INPUTS:
                    detail = ", with other contents in an input"
                elif name == "table":
                    detail = ", under another text of its rule table"
                raise BadInput(f"{self.path}: this is the checkpoint of another run{detail}. {WAY_OUT}")
        if earlier.get("events", "") != run["events"]:
            raise BadInput(f"{self.path}: this is the checkpoint of another run, with other events. {WAY_OUT}")
        if (done := saved.setup.generation - self.start) > self._steps:
            raise BadInput(f"{self.path}: this run has already taken {done} steps. Raise --steps to go on.")

    def _progress_in(self, saved: Snapshot) -> RunProgress:
        try:
            return RunProgress.model_validate(saved.header.get("progress", {}))
        except ValidationError:
            raise BadInput(f"{self.path}: the checkpoint's header is not as it should be. {WAY_OUT}") from None


def _key(parameter: str) -> str:
    return f"parameter {parameter}" if parameter in OWN_KEYS else parameter


def _describe_start(simulation: Simulation, spec: WorldSpec) -> dict[str, Any]:
    parameters = simulation.parameters.as_dict()
    tables = "".join(each.text for each in texts_in(parameters))
    with_cells = bool(spec.contents)  # else the seed and the parameters decide them, and a huge grid is not read
    return {
        "model": simulation.model.name,
        "topology": str(simulation.topology),
        "size": str(simulation.bounds.size),
        "seed": simulation.setup.seed,
        "start": simulation.generation,
        **{_key(name): value for name, value in parameters.items()},
        WORLD: f"{'random' if spec.random else 'empty'} {world_digest(simulation, with_cells=with_cells)}",
        SHADERS: copies_digest(spec.shaders) if spec.shaders else "",
        "events": events_digest(simulation.script.events),
        **({"table": hashlib.sha256(tables.encode()).hexdigest()[:16]} if tables else {}),
        **({INPUTS: inputs} if (inputs := inputs_digest(parameters)) else {}),
    }


def _as_before_version_5(simulation: Simulation, spec: WorldSpec, earlier: dict[str, Any]) -> dict[str, str]:
    """Describe a start as older checkpoints did: by its first field alone, and by events without their marks."""
    if WORLD in earlier:
        return {}
    by_pages = simulation.is_open and "cells" not in earlier
    digest = hashlib.sha256(repr(tuple(simulation.bounds)).encode())
    if spec.contents and by_pages:
        digest.update(shape_digest(simulation))
    elif spec.contents:
        for band in simulation.bounds.bands():
            digest.update(simulation.reader.read(band).data)
    events = events_digest(simulation.script.events, with_marks=False)
    return {"pages" if by_pages else "cells": digest.hexdigest(), "events": events}
