"""A snapshot's first record: all of a world but its cells. Older versions are brought up to date here."""

from typing import Any

from ferment.core.engine.base import Setup
from ferment.core.hash_rng import MAX_SEED
from ferment.core.model.base import Model
from ferment.core.model.fields import Field
from ferment.core.search_path import in_full
from ferment.core.simulation.simulation import Simulation
from ferment.formats.snapshot.events import as_stored
from ferment.geometry.grid import Box, parse_size, whole
from ferment.geometry.size_limits import LAST_GENERATION, MAX_COORDINATE
from ferment.geometry.topology import parse_topology
from ferment.models import stored_model
from ferment.models.life.rules.rule import HISTORY_STATES, SUPER_STATES

Header = dict[str, Any]
V1_DEFAULT_MAX_SIZE = 32768


def describe(simulation: Simulation) -> Header:
    """Return the header of a world, as the newest version has it."""
    model = simulation.model
    setup = simulation.setup
    held = simulation.extents.frame
    grid = simulation.edges.widened(Box(0, 0, 1, 1)) if held.empty else held
    return {
        "model": model.name,
        "text": model.text,
        "size": grid.size,
        "topology": setup.topology,
        "origin": grid[:2],
        "max_size": setup.max_size,
        "seed": setup.seed,
        "generation": setup.generation,
        "parameters": in_full(setup.parameters.as_dict()),
        "values": simulation.reader.values(),
        "comments": simulation.comments,
        "events": [as_stored(event) for event in simulation.script.events],
        "fields": _types(model),
        "run": None,
    } | ({"super": True} if model.pattern_field and simulation.saved_states == SUPER_STATES else {})


def upgrade(header: Header, version: int) -> Header:
    """Return a header of any version as the newest has it."""
    if version == 1:
        header = _from_version_1(header)
    if version <= 2:
        header = _from_version_2(header)
    return header


def _from_version_2(header: Header) -> Header:
    totals = {} if header["text"] else dict.fromkeys(stored_model(header["model"], "").totals, 0)
    return header | {"events": [], "values": {**header["values"], **totals}}


def _from_version_1(header: Header) -> Header:
    types = dict(_types(stored_model(header["model"], "")))
    chosen = None if header["max_size"] == V1_DEFAULT_MAX_SIZE else header["max_size"]
    fields = [[name, types[name]] for name in header["fields"]]
    return header | {"text": "", "values": header["memory"], "fields": fields, "max_size": chosen}


def had_no_background(model: Model[Any], setup: Setup) -> bool:
    """Whether, before version 4, what no block covered was dead and not background: Larger than Life with B0."""
    return bool(model.background(setup.parameters, setup.generation)) and setup.parameters.parsed_rule.larger


def parse_header(header: Header) -> tuple[Model[Any], Setup]:
    """Return the model and the setup. A faulty header raises BadInput, or whatever error its first use brings."""
    model = stored_model(header["model"], header["text"])
    parameters = model.parameters.checked(header["parameters"])
    if header["fields"] != _types(model):
        model = model.with_marks(parameters, SUPER_STATES if header.get("super") else HISTORY_STATES)
    size = parse_size(header["size"])
    topology = parse_topology(header["topology"])
    model.grids.check(model.title, size, topology)
    far = 2 * MAX_COORDINATE if topology.is_open else 0
    x, y = (whole(number, "origin", -far, far) for number in header["origin"])
    if topology.is_tube and (x, y)[1 - topology.axis]:
        raise ValueError
    setup = Setup(
        size,
        topology,
        whole(header["seed"], "seed", 0, MAX_SEED),
        parameters,
        whole(header["generation"], "generation", 0, LAST_GENERATION),
        (x, y),
        None if header["max_size"] is None else whole(header["max_size"], "max_size", 1),
    )
    for value in model.world_values:
        _check_value(header["values"][value.name], value)
    if header["fields"] != _types(model) or len(header["values"]) != len(model.world_values):
        raise ValueError
    if not all(isinstance(line, str) and line.startswith("#") for line in header["comments"]):
        raise ValueError
    return model, setup


def _types(model: Model[Any]) -> list[list[Any]]:
    return [[field.name, field.type, *field.shape] for field in model.saved]


def _check_value(number: Any, value: Field) -> None:
    if not value.is_float:
        whole(number, value.name, *value.limits)
    elif not isinstance(number, int | float):
        raise ValueError
