"""A sweep file, checked against its source and spelt out as runs."""

import hashlib
import shlex
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from ferment.core.dice import checked_seed, mix64
from ferment.core.errors import BadInput, BadSetting
from ferment.core.grid import Topology
from ferment.core.paths import as_path, is_file, real_path
from ferment.core.recipe import Recipe
from ferment.formats.library import built_in_sources
from ferment.formats.snapshot import Snapshot
from ferment.formats.snapshot_header import V1_DEFAULT_MAX_SIZE
from ferment.formats.sweep import GRID_KEYS, Point, SweepFile, refuse_misplaced
from ferment.sources import LoadedFile, Options, PlacedPattern

SEED_BITS = 48  # spreadsheets keep 15 digits
OWN_COLUMNS = ("point", "replicate", "steps", "outcome", "error", "runs", "failed")
OWN_PREFIXES = ("final_", "parameter_", "steps_")

Settings = dict[str, Any]


class Run(NamedTuple):
    point: int  # both count from 1
    replicate: int
    seed: int
    options: Settings


class Plan:
    def __init__(self, file: SweepFile) -> None:
        self.file = file
        self.seed = checked_seed(file.seed)
        self.source = file.source.read(self._read_source)
        self.varied = list(dict.fromkeys(name for point in file.points for name in point))
        self.options: list[Settings] = []  # for each point, what it lays over the source
        self.settings: list[Settings] = []  # and all that it comes to
        seen = set()
        for point in file.points:
            self._recipe, options, settings = self._check(file.fixed | point)
            if (key := repr(settings)) in seen:
                entry = list(point.values())[-1].entry if point else file.source
                label = ", ".join(f"{name} {settings[name]}" for name in point) or "no changes"
                raise entry.error(f"the point with {label} comes twice. For more runs of it, raise replicates.")
            seen.add(key)
            self.options.append(options)
            self.settings.append(settings)
        self.model = self._recipe.model

    @property
    def points(self) -> list[Settings]:
        return [{name: settings[name] for name in self.varied} for settings in self.settings]

    @staticmethod
    def column(name: str) -> str:
        """A setting's, in the tables. A model file may have given it a name that they use."""
        return f"parameter_{name}" if name in OWN_COLUMNS or name.startswith(OWN_PREFIXES) else name

    @property
    def total(self) -> int:
        return len(self.options) * self.file.replicates

    def run(self, point: int, replicate: int) -> Run:
        """The seed depends on nothing else, in this release or a later one."""
        seed = mix64(mix64(mix64(self.seed) ^ point) ^ replicate) >> 64 - SEED_BITS
        return Run(point, replicate, seed, self.options[point - 1])

    def runs(self) -> Iterator[Run]:
        """A replicate of every point before the next of any, so that a sweep stopped early is balanced."""
        for replicate in range(1, self.file.replicates + 1):
            for point in range(1, len(self.options) + 1):
                yield self.run(point, replicate)

    def command(self, run: Run) -> str:
        """What opens this run in the window."""
        path = self.source.path
        words = ["ferment", path.stem if built_in_sources().get(path.stem) == path else str(real_path(path))]
        for name, value in {**run.options, "seed": run.seed}.items():
            is_flag = name in (*GRID_KEYS, "seed", "rule", "density")
            words += [f"--{name.replace('_', '-')}", str(value)] if is_flag else ["--set", f"{name}={value}"]
        return shlex.join(words)

    @cached_property
    def numbers(self) -> list[str]:
        """The statistics that have a mean."""
        return [each.name for each in self.model.all_statistics if each.is_number and each.name != "seed"]

    @cached_property
    def start(self) -> str:
        """A checksum of what the source lays on the grid. Rewording the source does not change it."""
        recipe = self._recipe
        digest = hashlib.sha256(repr((recipe.random, recipe.setup.generation)).encode())
        unlimited = recipe.setup.topology == Topology.OPEN and not recipe.setup.max_size
        for content in recipe.contents:
            if isinstance(content, Snapshot):
                digest.update(content.data or b"")
            elif isinstance(content, PlacedPattern):
                digest.update(repr(tuple(content.pattern.box.moved(content.x, content.y))).encode())
                if unlimited and max(content.pattern.box.size) > V1_DEFAULT_MAX_SIZE:  # too wide to spell out
                    for x, y, cells in content.pattern.blocks():
                        digest.update(repr((x, y, cells.shape)).encode() + cells.tobytes())
                else:
                    for band in content.pattern.bands():
                        digest.update(band.tobytes())
        return digest.hexdigest()[:16]

    def _read_source(self, name: str) -> LoadedFile:
        beside = self.file.path.parent / as_path(name)
        known = not is_file(beside) and (name.lower() in built_in_sources() or "." not in name)
        source = LoadedFile(built_in_sources().get(name.lower(), name) if known else beside)
        if isinstance(source.content, Snapshot) and source.content.data is None:  # workers may not have the file
            source.content = replace(source.content, data=source.path.read_bytes())
        return source

    def _check(self, point: Point) -> tuple[Recipe, Settings, Settings]:
        refuse_misplaced(point, self.source.parameter_names)
        try:
            options = Options.parse({name: value.given for name, value in point.items()})
            recipe = self.source.recipe(options)
            setup = recipe.setup
            parameters = setup.parameters.changed(options.values)
            parameters.warn_of_rounding(options.values if isinstance(self.source.content, Snapshot) else ())
            size = options.size or setup.size
            topology = options.topology or setup.topology
            recipe.model.check_grid(size, topology)
            if topology == Topology.OPEN:
                recipe.model.reach(parameters)
        except BadInput as error:
            guilty = point.get(error.name) if isinstance(error, BadSetting) else None
            raise (guilty.entry if guilty else self.file.source).error(str(error)) from None
        max_size = setup.max_size or V1_DEFAULT_MAX_SIZE  # what manifests record when none is chosen
        settings = {"size": str(size), "topology": str(topology), "max_size": max_size, **parameters.as_dict()}
        given = [*(name for name in GRID_KEYS if getattr(options, name)), *options.values]
        return recipe, {name: settings[name] for name in given}, settings
