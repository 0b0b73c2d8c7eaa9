"""The WorldSpec for each kind of SOURCE, with the options laid over it."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from ferment.core.document import blaming
from ferment.core.engine.base import Setup
from ferment.core.model.base import Model
from ferment.core.model.fields import parse_block
from ferment.core.simulation.events import Event, check_events
from ferment.core.world_spec import Content, WorldSpec
from ferment.formats.documents import lenia
from ferment.formats.documents.amounts import FieldPiece
from ferment.formats.documents.lenia import Animals
from ferment.formats.documents.pieces import Piece
from ferment.formats.documents.scenario import Scenario
from ferment.formats.patterns.pattern import Pattern
from ferment.formats.snapshot.snapshot import Snapshot
from ferment.geometry.grid import Box, Size, parse_size
from ferment.geometry.seams import joinable
from ferment.geometry.size_limits import require_within
from ferment.geometry.topology import Topology
from ferment.models.life.rules.lookup import asks_for_marks
from ferment.sources.contents import NO_MARKS, PADDING, Overrides, PlacedArray, PlacedField, PlacedPattern
from ferment.sources.options import Options
from ferment.util.errors import BadInput, BadSetting, at, quoted, warn

MIN_ANIMAL_GRID = 128  # cells a side


def from_model(model: Model[Any], options: Options, cells: Any = None) -> WorldSpec:
    """Return the spec of a model's random start or, with `cells`, of that array in the middle of the grid."""
    spec = options.spec(model, model.grids.default_size, model.grids.default_topology, {})
    if not spec.model.pattern_field and asks_for_marks(rule := options.values.get("rule", "")):
        warn(f"rule {quoted(rule)}: {NO_MARKS}, so the world keeps no marks.")
    if cells is None:
        return spec
    options.refuse_starting(model, "an array")
    array, mask = parse_block(cells, model.field(None, spec.setup.parameters))
    box = Box.of(array)
    size = options.size or parse_size(box.size)
    if not Box(0, 0, *size).holds(box):
        raise BadInput(f"the {box.size} array of cells does not fit on a {size} grid. Use a larger size.")
    content = PlacedArray(array, size.width // 2 - box.width // 2, size.height // 2 - box.height // 2, mask)
    return replace(spec.with_setup(size=size), random=False, contents=(content,))


def from_pattern(pattern: Pattern, options: Options) -> WorldSpec:
    """Return the spec of a pattern: on the grid that it or the options name, and otherwise in open space."""
    options.refuse_starting(pattern.model, pattern.name)
    bounds = pattern.bounds
    box = pattern.box
    if bounds and not bounds.topology and not options.topology:
        cause = f"{bounds.text} is no grid, as {bounds.fault}. Fix the header, or pass --topology."
        raise pattern.error(pattern.rule_line, cause)
    model = pattern.model
    padding = min(PADDING, model.grids.default_size.width // 4)
    # The padding is measured from the cells, unless that would leave some marks outside.
    measured = (
        pattern.with_marks if pattern.with_marks and not box.grown(padding).holds(pattern.with_marks.box) else pattern
    )
    size = padded = model.grids.fitting(measured.box.grown(padding).size)
    topology = model.grids.default_topology
    if bounds:
        size = Size(bounds.size.width or padded.width, bounds.size.height or padded.height)
        topology = bounds.topology or topology
    elif Topology.OPEN in model.grids.topologies and not options.size:
        topology = Topology.OPEN
    spec = options.spec(model, size, topology, pattern.values)
    pattern.check_states(model.states(spec.setup.parameters))
    setup = spec.setup
    # Golly saves no such bounds, so one that has a position may come from Ferment 0.1, which ran them as stated.
    if pattern.enlarged_from and pattern.position and not (options.size or pattern.true_cells):
        cause = f"as in Golly, each side is raised to twice the range, which makes the grid {size}"
        pattern.warn(pattern.rule_line, f"{cause}. --size {pattern.enlarged_from} keeps the stated one.")
    if not (bounds or options.size):
        padded = joinable(setup.topology, padded)
        spec = spec.with_setup(size=padded)
    if setup.topology.is_open:
        options.refuse_size(setup.topology)
        place = pattern.position or (0, 0)
        if setup.topology.is_tube:
            place = _place_with_marks(pattern, spec, lambda each: _place_in_tube(each, setup))
        with at(f"{pattern.name}, line {pattern.rule_line or 1}"):
            require_within(box.moved(*place), spec.setup.max_size)
            model.reach(spec.setup.parameters)
        spec = spec.with_setup(size=setup.edges.widened(Box(0, 0, 1, 1)).size)
    elif bounds or options.size:
        place = _place_with_marks(pattern, spec, lambda each: each.place_on(setup.size))
    else:
        place = replace(measured, position=None, header=None).place_on(padded)
    spec = replace(spec.with_setup(generation=pattern.generation), search_path=pattern.search_path)
    return replace(spec, random=False, contents=(PlacedPattern(pattern, *place),), comments=tuple(pattern.comments))


def _place_with_marks(
    pattern: Pattern, spec: WorldSpec, place_of: Callable[[Pattern], tuple[int, int]]
) -> tuple[int, int]:
    """Return where a pattern goes. Its live cells decide, unless that would leave some marks beyond an edge."""
    place = place_of(pattern)
    marks = pattern.with_marks
    if marks and spec.model.pattern_field and not spec.setup.edges.fits(marks.box.moved(*place)):
        return place_of(marks)
    return place


def _place_in_tube(pattern: Pattern, setup: Setup) -> tuple[int, int]:
    """Return where a pattern goes in a tube: across it as on a bounded grid, and along it as on an open one."""
    along = setup.topology.axis
    x, y = pattern.position or (0, 0)
    stated = Box(0, 0, *(pattern.header or (1, 1)))
    # A length that holds the pattern wherever it is placed.
    length = 2 * (max(map(abs, (x, y, *pattern.box))) * 3 + max(stated.size))
    across = pattern.place_on(
        setup.size._replace(height=length) if along else setup.size._replace(width=length), str(setup.edges)
    )
    return (across[0], y) if along else (x, across[1])


def from_scenario(scenario: Scenario, options: Options) -> WorldSpec:
    model = scenario.model
    options = replace(options, seed=scenario.seed if options.seed is None else options.seed)
    if not scenario.random:
        options.refuse_starting(model, "the scenario")
    spec = options.spec(
        model,
        scenario.size or model.grids.default_size,
        scenario.topology or model.grids.default_topology,
        scenario.values,
    )
    if not options.asks_for_marks(model, spec.setup.parameters):  # or the user has chosen History or Super
        spec = replace(spec, model=spec.model.with_marks(spec.setup.parameters, scenario.mark_states))
    with blaming({name: entry for name, entry in scenario.entries.items() if not getattr(options, name, None)}):
        model.grids.check(model.title, spec.setup.size, spec.setup.topology)
    contents = []
    repeats: dict[Hashable, PlacedPattern | PlacedField] = {}  # of one shape in one place, as YAML aliases make
    for piece in scenario.pieces:
        if isinstance(piece, FieldPiece):
            x, y = _place_of_piece(Box.of(piece.values).size, piece.at, spec.setup, piece.written_at)
            contents.append(repeats.setdefault((id(piece.values), x, y), PlacedField(piece, x, y)))
            continue
        pattern, box = piece.pattern, piece.pattern.box
        pattern.check_states(model.states(spec.setup.parameters))
        if "rule" not in options.values:  # or the user has chosen
            pattern.check_rule(model.pattern_files.rule_text(spec.setup.parameters))
        x, y = _place_of_piece(box.size, piece.at, spec.setup, f"{pattern.name}, line {pattern.rule_line}")
        contents.append(repeats.setdefault((id(pattern.parts), x, y), PlacedPattern(pattern, x - box.x, y - box.y)))
    spec = replace(spec, random=scenario.random, contents=tuple(contents), description=scenario.description)
    given = model.parameters.checked(scenario.values).as_dict()
    spec = replace(spec, featured=scenario.featured, given={name: given[name] for name in scenario.values})
    return with_events(spec, scenario.events)


def _place_of_piece(piece: Size, place: tuple[int, int] | None, setup: Setup, written_at: str) -> tuple[int, int]:
    """Return the top left of a scenario's piece, and refuse one that does not fit."""
    size = setup.size
    x, y = place or (size.width // 2 - piece.width // 2, size.height // 2 - piece.height // 2)
    box = Box(x, y, *piece)
    wrapping = setup.topology == Topology.TORUS and 0 <= x < size.width and 0 <= y < size.height
    fits = Box(0, 0, *size).holds(Box(0, 0, *piece) if wrapping else box)
    with at(written_at):
        if not (setup.edges.fits(box) if setup.topology.is_open else fits):
            raise BadInput(f"these {piece} cells at ({x}, {y}) do not fit on the {size} grid.")
        if setup.topology.is_open:
            require_within(box, setup.max_size)
    return x, y


def from_animals(animals: Animals, options: Options) -> WorldSpec:
    """Return the spec of one of Lenia's animals, with room to move in."""
    model = animals.model
    values = dict(options.values)
    animal = animals.pick(values.pop(lenia.OPTION, None))
    place = f"{animals.path}, {animal.name}"
    try:
        radius = model.parameters.checked(animal.values).as_dict()["radius"]
    except BadSetting as error:
        raise BadInput(f"{place}: its {quoted(lenia.KEYS.get(error.name, 'b'))} is out of range: {error}") from None
    piece = FieldPiece(model.stored_names[0], animal.cells, None, place)
    side = max(MIN_ANIMAL_GRID, 2 * max(animal.cells.shape) + 4 * radius)
    scenario = Scenario(model, animal.name, Size(side, side), values=animal.values, pieces=[piece], random=False)
    return replace(from_scenario(scenario, replace(options, values=values)), picked={lenia.OPTION: animal.name})


def with_events(spec: WorldSpec, events: Iterable[Event]) -> WorldSpec:
    """Return a spec with more events. They come after any that it has for the same step."""
    setup = final_setup(spec)
    added = (*spec.events, *(event.placed_on(setup.size) for event in events))
    check_events(added, spec.model, setup)
    return replace(spec, events=added)


def final_setup(spec: WorldSpec) -> Setup:
    """Return the setup that the built world will have, with what the options change in a restored snapshot."""
    setup = spec.setup
    for content in spec.contents:
        if isinstance(content, Overrides):
            options = content.options
            setup = replace(setup, parameters=setup.parameters.changed(options.values))
            setup = replace(setup, size=options.size or setup.size, topology=options.topology or setup.topology)
    return setup if setup.topology.is_open else replace(setup, origin=(0, 0))


def from_snapshot(snapshot: Snapshot, options: Options) -> WorldSpec:
    """Return the spec of a snapshot. Options act as they would on the running world."""
    name = str(snapshot.path)
    setup = snapshot.setup
    options.refuse_starting(snapshot.model, name)
    setup.parameters.changed(options.values)
    topology = options.topology or setup.topology
    options.check_limit(topology)
    options.refuse_size(topology)
    setup = replace(
        setup, seed=setup.seed if options.seed is None else options.seed, max_size=options.max_size or setup.max_size
    )
    return WorldSpec(
        snapshot.model,
        setup,
        False,
        (snapshot, Overrides(name, options)),
        snapshot.comments,
        options.engine,
        options.shaders,
    )


def to_scenario(spec: WorldSpec) -> Scenario:
    """Return the scenario that makes a spec's world."""
    setup = spec.setup
    pieces = [_as_piece(content, spec) for content in spec.contents]
    values = setup.parameters.as_dict()
    if spec.model.pattern_field:
        values["rule"] = spec.model.pattern_files.header_rule(setup.parameters)
    scenario = Scenario(spec.model, spec.description, setup.size, setup.topology, setup.seed, values, pieces)
    return replace(scenario, random=spec.random, events=list(spec.events), featured=spec.featured)


def _as_piece(content: Content, spec: WorldSpec) -> Piece | FieldPiece:
    if isinstance(content, PlacedField):
        return content.piece._replace(at=(content.x, content.y))
    if isinstance(content, PlacedPattern):
        parameters = spec.setup.parameters
        if spec.model.background(parameters, 0) and content.pattern.holds_true_cells(parameters):
            content = _unlike_background(content, spec.setup.grid)
        return Piece(content.pattern, (content.x + content.pattern.box.x, content.y + content.pattern.box.y))
    raise BadInput("this world did not start from settings or a pattern, so no scenario can make it.")


def _unlike_background(placed: PlacedPattern, grid: Box) -> PlacedPattern:
    """Return the dead cells of a pattern that holds the live ones. Under B0 those are what a scenario holds."""
    dead = Pattern(placed.pattern.name)
    for band in grid.bands():
        dead.add_cells(placed.pattern.read(band.moved(-placed.x, -placed.y)) ^ np.uint8(1), band.y)
    return PlacedPattern(dead, 0, 0)
