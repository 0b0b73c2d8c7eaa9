"""Turns a SOURCE and the options that override it into a Recipe."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from ferment.core.dice import checked_seed
from ferment.core.edits import Configure, Resize
from ferment.core.engine import Setup
from ferment.core.errors import BadInput, BadSetting, at, quoted, suggest
from ferment.core.grid import Box, Cells, Mask, Size, Topology, parse_cells, parse_size, parse_topology, whole
from ferment.core.growth import require_within
from ferment.core.model import Model
from ferment.core.paths import as_path, is_file, real_path
from ferment.core.recipe import ENGINES, Recipe
from ferment.core.simulation import Simulation
from ferment.formats.bounds import split_bounds
from ferment.formats.document import blaming, is_document
from ferment.formats.files import parse_pattern
from ferment.formats.library import built_in_sources
from ferment.formats.pattern import Pattern
from ferment.formats.pieces import Piece
from ferment.formats.scenario import Scenario, parse_scenario
from ferment.formats.snapshot import Snapshot, read_source
from ferment.models import DEFAULT_MODEL, MODELS

ROOM = 512  # empty cells on each side of a pattern that names no bounds, on a fixed grid of no given size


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

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> "Options":
        values = {name: value for name, value in given.items() if value is not None}
        readers: dict[str, Callable[[Any], Any]] = {
            "size": parse_size,
            "topology": parse_topology,
            "seed": checked_seed,
            "shaders": as_path,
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
                raise BadSetting(f"rule {quoted(given['rule'])}: Ferment cannot run {bounds.surface}.", "rule")
            if bounds:
                own = {"size": bounds.size, "topology": bounds.topology} | own
        return cls(engine=engine, values=values, **own)

    def recipe(self, model: Model[Any], size: Size, topology: Topology, values: Mapping[str, Any]) -> Recipe:
        """A random start, from a source's choices with these options laid over them."""
        for name in self.values.keys() - model.parameters.settings().keys():
            if owner := next((other for other in MODELS.values() if name in other.parameters.settings()), None):
                raise BadSetting(f"{model.title} has no {name}; that is a parameter of {owner.title}.", name)
        parameters = model.parameters.checked({**values, **self.values})
        parameters.warn_of_rounding({**values, **self.values})
        setup = Setup(self.size or size, self.topology or topology, checked_seed(self.seed), parameters)
        self.check_limit(setup.topology)
        setup = replace(setup, max_size=self.max_size or setup.max_size)
        return Recipe(model, setup, engine=self.engine, shaders=self.shaders, drawn_seed=self.seed is None)

    def check_limit(self, topology: Topology) -> None:
        if self.max_size and topology != Topology.OPEN:
            raise BadSetting(f"max_size limits open grids, and this one is a {topology}. Leave it out.")

    def refuse_size(self) -> None:
        if self.size:
            raise BadSetting("an open grid takes its size from the pattern. Leave size out, or set max_size.")

    def refuse_starting(self, model: Model[Any], source: str) -> None:
        for name, setting in model.parameters.settings().items():
            if setting.starting and name in self.values:
                raise BadSetting(f"{name} shapes a random start, but the cells come from {source}. Leave it out.", name)


@dataclass(frozen=True, eq=False)
class PlacedArray:
    cells: Cells
    x: int
    y: int
    mask: Mask | None = None

    def pour(self, simulation: Simulation) -> None:
        simulation.write(self.x, self.y, self.cells, self.mask)


@dataclass(frozen=True, eq=False)
class PlacedPattern:
    pattern: Pattern
    x: int
    y: int

    def pour(self, simulation: Simulation) -> None:
        background = np.uint8(simulation.engine.background)
        if simulation.is_open:
            simulation.reserve(self.pattern.box.moved(self.x, self.y))
        for x, y, cells in self.pattern.blocks():
            simulation.write(self.x + x, self.y + y, cells ^ background, cells > 0)


@dataclass(frozen=True, eq=False)
class Overrides:
    """What the options change in a world that has just been restored."""

    name: str
    options: Options

    def pour(self, simulation: Simulation) -> None:
        options = self.options
        if options.size or options.topology not in (None, simulation.topology):
            grid = simulation.extent.grown(ROOM) if simulation.is_open else simulation.grid
            resize = Resize(options.size or grid.size, options.topology or simulation.topology)
            if resize.crops(simulation):
                raise BadInput(f"{self.name}: its cells do not fit on a {resize.size} grid. Pass a larger --size.")
            simulation.apply(resize)
        if options.values:
            simulation.apply(Configure(options.values))


def from_model(model: Model[Any], options: Options, cells: Any = None) -> Recipe:
    recipe = options.recipe(model, model.default_size, Topology.TORUS, {})
    if cells is None:
        return recipe
    options.refuse_starting(model, "an array")
    array, mask = parse_cells(cells, model.states(recipe.setup.parameters))
    box = Box.of(array)
    size = options.size or parse_size(box.size)
    if not Box(0, 0, *size).holds(box):
        raise BadInput(f"the {box.size} array of cells does not fit on a {size} grid. Use a larger size.")
    content = PlacedArray(array, size.width // 2 - box.width // 2, size.height // 2 - box.height // 2, mask)
    return replace(recipe.with_setup(size=size), random=False, contents=(content,))


def from_pattern(pattern: Pattern, options: Options) -> Recipe:
    options.refuse_starting(pattern.model, pattern.name)
    bounds, box = pattern.bounds, pattern.box
    if bounds and not bounds.topology and not options.topology:
        cause = f"Ferment cannot run {bounds.surface} ({bounds.text}). Pass --topology to use another grid."
        raise pattern.error(pattern.rule_line, cause)
    if pattern.table and "rule" not in options.values:
        cause = f"Ferment cannot run the rule table {quoted(pattern.table)}. Pass --rule to use the cells."
        raise pattern.error(pattern.rule_line, cause)
    model, roomy = pattern.model, box.grown(min(ROOM, pattern.model.default_size.width // 4)).size
    if bounds:
        size, topology = Size(bounds.size.width or roomy.width, bounds.size.height or roomy.height), bounds.topology
    else:
        size, topology = roomy, Topology.OPEN if Topology.OPEN in model.topologies and not options.size else None
    recipe = options.recipe(model, size, topology or Topology.TORUS, pattern.values)
    pattern.check_states(model.states(recipe.setup.parameters))
    if recipe.setup.topology == Topology.OPEN:
        options.refuse_size()
        place = pattern.position or (0, 0)
        with at(f"{pattern.name}, line {pattern.rule_line or 1}"):
            require_within(box.moved(*place), recipe.setup.max_size)
            model.reach(recipe.setup.parameters)
        recipe = recipe.with_setup(size=Size(1, 1))
    elif bounds or options.size:
        place = pattern.place_on(recipe.setup.size)
    else:
        place = replace(pattern, position=None, header=None).place_on(roomy)  # the room is measured from the cells
    recipe = recipe.with_setup(generation=pattern.generation)
    return replace(recipe, random=False, contents=(PlacedPattern(pattern, *place),), comments=tuple(pattern.comments))


def from_scenario(scenario: Scenario, options: Options) -> Recipe:
    model = scenario.model
    options = replace(options, seed=scenario.seed if options.seed is None else options.seed)
    if not scenario.random:
        options.refuse_starting(model, "the scenario")
    recipe = options.recipe(
        model, scenario.size or model.default_size, scenario.topology or Topology.TORUS, scenario.values
    )
    with blaming({name: entry for name, entry in scenario.entries.items() if not getattr(options, name, None)}):
        model.check_grid(recipe.setup.size, recipe.setup.topology)
    size, contents = recipe.setup.size, []
    repeats: dict[tuple[int, int, int], PlacedPattern] = {}  # of one shape in one place, as YAML aliases make
    for pattern, place in scenario.pieces:
        pattern.check_states(model.states(recipe.setup.parameters))
        if "rule" not in options.values:  # or the user has chosen
            pattern.check_rule(model.rule_text(recipe.setup.parameters))
        box = pattern.box
        x, y = place or (size.width // 2 - box.width // 2, size.height // 2 - box.height // 2)
        wrapping = recipe.setup.topology == Topology.TORUS and 0 <= x < size.width and 0 <= y < size.height
        fits = Box(0, 0, *size).holds(Box(0, 0, *box.size) if wrapping else Box(x, y, *box.size))
        if not fits and recipe.setup.topology != Topology.OPEN:
            raise pattern.error(
                pattern.rule_line, f"these {box.size} cells at ({x}, {y}) do not fit on the {size} grid."
            )
        if recipe.setup.topology == Topology.OPEN:
            with at(f"{pattern.name}, line {pattern.rule_line}"):
                require_within(Box(x, y, *box.size), recipe.setup.max_size)
        contents.append(repeats.setdefault((id(pattern.parts), x, y), PlacedPattern(pattern, x - box.x, y - box.y)))
    return replace(recipe, random=scenario.random, contents=tuple(contents), description=scenario.description)


def from_snapshot(snapshot: Snapshot, options: Options) -> Recipe:
    """Options act as they would on the running world."""
    name, setup = str(snapshot.path), snapshot.setup
    options.refuse_starting(snapshot.model, name)
    setup.parameters.changed(options.values)
    topology = options.topology or setup.topology
    options.check_limit(topology)
    if topology == Topology.OPEN:
        options.refuse_size()
    setup = replace(
        setup, seed=setup.seed if options.seed is None else options.seed, max_size=options.max_size or setup.max_size
    )
    return Recipe(
        snapshot.model,
        setup,
        False,
        (snapshot, Overrides(name, options)),
        snapshot.comments,
        options.engine,
        options.shaders,
    )


def to_scenario(recipe: Recipe) -> Scenario:
    """The scenario that makes this recipe's world."""
    setup = recipe.setup
    placed = [content for content in recipe.contents if isinstance(content, PlacedPattern)]
    if len(placed) < len(recipe.contents):
        raise BadInput("this world did not start from settings or a pattern, so no scenario can make it.")
    pieces = [Piece(p.pattern, (p.x + p.pattern.box.x, p.y + p.pattern.box.y)) for p in placed]
    values = setup.parameters.model_dump()
    return Scenario(
        recipe.model, recipe.description, setup.size, setup.topology, setup.seed, values, pieces, recipe.random
    )


class Source:
    """A SOURCE that has been read. It can make recipes where its files are not, as on a sweep's workers."""

    def __init__(self, name: Any) -> None:
        self.path = find_file(name)
        self.content: Snapshot | Scenario | bytes = read_source(self.path)
        if isinstance(self.content, bytes) and is_document(self.path, self.content):
            self.content = parse_scenario(self.content, self.path)
        self._parsed: tuple[str | None, Pattern] | None = None  # how a pattern reads depends on the rule

    def recipe(self, options: Options) -> Recipe:
        parts = self.content.files if isinstance(self.content, Scenario) else []
        return replace(self._recipe(options), files=(self.path, *parts))

    def _recipe(self, options: Options) -> Recipe:
        if isinstance(self.content, Snapshot):
            return from_snapshot(self.content, options)
        if isinstance(self.content, Scenario):
            return replace(from_scenario(self.content, options), scenario=self.path)
        rule = options.values.get("rule")
        if self._parsed is None or self._parsed[0] != rule:
            self._parsed = rule, parse_pattern(self.content, str(self.path), rule)
        return from_pattern(self._parsed[1], options)


def from_source(source: Any, options: Options) -> Recipe:
    """`source` is a file, else a built-in name, or None for a Life soup."""
    return from_model(DEFAULT_MODEL, options) if source is None else Source(source).recipe(options)


def find_file(source: Any) -> Path:
    path, names = as_path(source), built_in_sources()
    if is_file(path):
        return path
    if str(source).lower() in names:
        return names[str(source).lower()]
    real_path(path)  # which says so if the working folder is gone
    near = suggest(source, names)
    advice = near if near.endswith("?") else '"ferment list" shows the names.'
    raise BadInput(f"{source}: no such file or built-in name. {advice}")
