"""The options that override what a SOURCE says."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ferment.core.engine.base import Setup
from ferment.core.hash_rng import checked_seed
from ferment.core.model.base import Model
from ferment.core.search_path import SearchPath, as_rule_folder
from ferment.core.simulation.simulation import ENGINES
from ferment.core.world_spec import WorldSpec
from ferment.formats.patterns.bounds import split_bounds
from ferment.geometry.grid import Size, parse_size, whole
from ferment.geometry.topology import Topology, parse_topology
from ferment.models import MODELS
from ferment.util.errors import BadSetting, quoted, suggest
from ferment.util.paths import as_path


@dataclass(frozen=True)
class Options:
    """What the user asked for. None leaves the choice to the source."""

    size: Size | None = None
    topology: Topology | None = None
    seed: int | None = None
    max_size: int | None = None
    engine: str = "gpu"
    shaders: Path | None = None
    values: Mapping[str, Any] = field(default_factory=dict)
    rule_folder: Path | None = None
    known_rule_folders: tuple[Path, ...] = ()  # where the window has been shown tables before

    @property
    def search_path(self) -> SearchPath:
        named = SearchPath.of(self.rule_folder)
        return replace(named, folders=(*named.folders, *self.known_rule_folders))

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> "Options":
        values = {name: value for name, value in given.items() if value is not None}
        readers: dict[str, Callable[[Any], Any]] = {
            "size": parse_size,
            "topology": parse_topology,
            "seed": checked_seed,
            "shaders": as_path,
            "rule_folder": as_rule_folder,
            "max_size": lambda value: whole(value, "max_size", 1),
        }
        own: dict[str, Any] = {name: read(values.pop(name)) for name, read in readers.items() if name in values}
        engine = values.pop("engine", "gpu")
        if not isinstance(engine, str) or engine not in ENGINES:
            raise BadSetting(f"unknown engine {quoted(engine)}. {suggest(engine, ENGINES)}", "engine")
        if "rule" in values:
            if not isinstance(values["rule"], str):
                raise BadSetting(f'rule must be text, such as "B3/S23", not {quoted(values["rule"])}.', "rule")
            values["rule"], bounds = split_bounds(values["rule"])
            if bounds and not bounds.topology:
                raise BadSetting(f"rule {quoted(given['rule'])}: {bounds.fault}.", "rule")
            if bounds:
                size = Size(*(side or max(bounds.size) for side in bounds.size))  # a tube's soup is square
                own = {"size": size, "topology": bounds.topology} | own
        return cls(engine=engine, values=values, **own)

    def spec(self, model: Model[Any], size: Size, topology: Topology, values: Mapping[str, Any]) -> WorldSpec:
        """Return the spec of a random start, from a source's choices with these options laid over them."""
        for name in self.values.keys() - model.parameters.settings().keys():
            owner = next((other for other in MODELS.values() if name in other.parameters.settings()), None)
            if owner and not model.text:
                raise BadSetting(f"{model.title} has no {name}; that is a parameter of {owner.title}.", name)
        parameters = model.parameters.checked({**values, **model.with_files(self.values, self.search_path)})
        parameters.warn_of_rounding({**values, **self.values})
        model = model.variant(parameters, {**values, **self.values})
        setup = Setup(
            self.size or size, self.topology or topology, checked_seed(self.seed), parameters, max_size=self.max_size
        )
        self.check_limit(setup.topology)
        return WorldSpec(
            model,
            setup,
            engine=self.engine,
            shaders=self.shaders,
            drawn_seed=self.seed is None,
            search_path=self.search_path,
        )

    def with_files(self, model: Model[Any], search_path: SearchPath) -> "Options":
        return replace(self, values=model.with_files(self.values, search_path))

    def asks_for_marks(self, model: Model[Any], parameters: Any) -> bool:
        """Return whether these options name a rule that keeps marks, such as LifeHistory, whatever the source has."""
        if "rule" not in self.values or model.text:
            return False
        return bool(MODELS[model.name].variant(parameters, self.values).pattern_field)

    def check_limit(self, topology: Topology) -> None:
        if self.max_size and not topology.is_open:
            raise BadSetting(f"max_size limits open grids, and this one is a {topology}. Leave it out.")

    def refuse_size(self, topology: Topology) -> None:
        if self.size and topology == Topology.OPEN:
            raise BadSetting("an open grid takes its size from the pattern. Leave size out, or set max_size.")

    def refuse_starting(self, model: Model[Any], source: str) -> None:
        for name, setting in model.parameters.settings().items():
            if setting.starting and name in self.values:
                raise BadSetting(f"{name} shapes a random start, but the cells come from {source}. Leave it out.", name)
