"""Scenarios: a model, a grid, a seed, parameters, starting cells and events, in YAML or JSON."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from ferment.core.document import SUFFIXES, Entry, blaming, parse_document, read_size
from ferment.core.hash_rng import MAX_SEED
from ferment.core.model.base import Model
from ferment.core.search_path import SearchPath, in_full
from ferment.core.simulation.events import Event
from ferment.formats.documents.amounts import FieldPiece
from ferment.formats.documents.event_writer import as_written
from ferment.formats.documents.events import EventReader
from ferment.formats.documents.pieces import Piece, PieceReader, as_rle, field_piece_entry
from ferment.geometry.grid import Size
from ferment.geometry.topology import Topology, parse_topology
from ferment.models import DEFAULT_MODEL, MODELS
from ferment.models.cellwise.cyclic import cyclic_text
from ferment.models.cellwise.files import built_in_models, find_model, is_built_in
from ferment.models.cellwise.inputs import inputs_in
from ferment.models.cellwise.model import SUFFIX
from ferment.util.errors import BadInput, quoted, suggest, warn
from ferment.util.files import atomic_write
from ferment.util.paths import as_path, is_file, is_plain_file, relative_path

VERSION = 1
KEYS = (
    "version",
    "model",
    "description",
    "size",
    "topology",
    "seed",
    "start",
    "parameters",
    "featured",
    "cells",
    "events",
)


@dataclass
class Scenario:
    model: Model[Any]
    description: str = ""
    size: Size | None = None
    topology: Topology | None = None
    seed: int | None = None
    values: dict[str, Any] = field(default_factory=dict)
    pieces: list[Piece | FieldPiece] = field(default_factory=list)
    random: bool = True  # whether the pieces lie on a random start, or on an empty grid
    events: list[Event] = field(default_factory=list)
    featured: tuple[str, ...] = ()  # the parameters that its story is about
    files: list[Path] = field(default_factory=list)  # that pieces came from
    entries: dict[str, Entry] = field(default_factory=dict)  # where each setting stands in the file

    @property
    def mark_states(self) -> int:
        """How many states a world needs to hold its pieces' marks, or 0."""
        return max((piece.pattern.mark_states for piece in self.pieces if isinstance(piece, Piece)), default=0)


def parse_scenario(data: bytes, path: Path, search_path: SearchPath | None = None) -> Scenario:
    search_path = (search_path or SearchPath()).for_document_in(path.parent)

    def misplaced(name: str) -> str:
        if any(name in model.parameters.settings() for model in MODELS.values()):
            return f'{quoted(name)} is a parameter. Indent it under "parameters:".'
        if name in ("source", "vary", "replicates"):
            return 'this is a sweep file. Run it with "ferment sweep".'
        return ""

    top = parse_document(data, str(path), VERSION, "a scenario").keys(KEYS, misplaced)
    model = _read_model(top["model"], path.parent) if "model" in top else DEFAULT_MODEL
    scenario = Scenario(model, top["description"].text.strip() if "description" in top else "", entries=dict(top))
    if "size" in top:
        scenario.size = read_size(top["size"])
    if "topology" in top:
        scenario.topology = top["topology"].read(parse_topology)
    if "seed" in top:
        scenario.seed = top["seed"].whole(0, MAX_SEED)
    if "parameters" in top:
        entries = top["parameters"].keys(model.parameters.settings(), lambda name: _foreign(name, model))
        scenario.values = {name: entry.text for name, entry in entries.items()}
        scenario.entries |= entries
    with blaming(scenario.entries):
        scenario.values = dict(model.with_files(scenario.values, search_path))
        parameters = model.parameters.checked(scenario.values)
    model = scenario.model = model.variant(parameters, scenario.values)
    if cells := top.get("cells"):
        reader = PieceReader(model, parameters, path.parent)
        scenario.pieces = [reader.read(entry) for entry in (cells.items() if cells.is_list else [cells])]
        scenario.files = reader.files
    if "events" in top:
        events = EventReader(path.parent, search_path)
        scenario.events = events.read(top["events"], model.with_marks(parameters, scenario.mark_states), parameters)
        scenario.files += events.files
    if "featured" in top:
        scenario.featured = _read_featured(top["featured"], model)
    if "start" in top:
        scenario.random = top["start"].one_of(("random", "empty")) == "random"
    elif cells:
        scenario.random = False
        for name, value in parameters.values(starting=True).items():
            if name in scenario.values and value:
                cause = f"{name} does nothing, as a scenario with cells starts on an empty grid"
                warn(f'{scenario.entries[name].place}: {cause}. Add "start: random" to lay them on a random one.')
    return scenario


def _read_model(entry: Entry, folder: Path) -> Model[Any]:
    name = entry.text.strip()
    if name.lower() in MODELS:
        return MODELS[name.lower()]
    if "." not in name and not is_file(folder / entry.read(as_path)):
        name = entry.one_of([*MODELS, *built_in_models()])
    return entry.read(lambda _: find_model(name, folder))


def _read_featured(entry: Entry, model: Model[Any]) -> tuple[str, ...]:
    settings = model.parameters.settings()
    items = entry.items() if entry.is_list else [entry]
    for item in items:
        if item.text not in settings:
            raise item.error(f"unknown parameter {quoted(item.text)}. {suggest(item.text, settings)}")
    return tuple(dict.fromkeys(item.text for item in items))


def _model_entry(model: Model[Any], folder: Path) -> str:
    if model.text and model.text == cyclic_text(model.name):
        return model.name + SUFFIX
    if model.text and not (model.path and is_plain_file(model.path)):
        raise BadInput(f'{model.title} came in a snapshot, and has no file to name. "Edit this model" makes one.')
    if not model.path or is_built_in(model.path):
        return model.name
    return relative_path(model.path, folder)


def _parameters_entry(scenario: Scenario, folder: Path) -> dict[str, Any]:
    """An input is named if it has a file, and left out if that is the model's own. Any other is written in full."""
    values = in_full(scenario.values)
    for name, each in inputs_in(scenario.values).items():
        if each.text == getattr(scenario.model.parameters.settings()[name].default, "text", None):
            del values[name]
        elif each.path and is_file(each.path):
            values[name] = relative_path(each.path, folder)
    return values


def _foreign(name: str, model: Model[Any]) -> str:
    if name in KEYS:
        return f'{quoted(name)} is not a parameter. Move it out of "parameters:".'
    owners = [other.name for other in MODELS.values() if name in other.parameters.settings() and not model.text]
    return f'{model.title} has no {quoted(name)}. Did you mean "model: {owners[0]}"?' if owners else ""


def _is_empty(piece: Piece | FieldPiece) -> bool:
    return isinstance(piece, Piece) and not (piece.pattern.with_marks or piece.pattern).parts


def _piece_entry(piece: Piece | FieldPiece) -> dict[str, Any]:
    if isinstance(piece, FieldPiece):
        return field_piece_entry(piece)
    pattern = piece.pattern.with_marks or piece.pattern
    box = pattern.box
    entry = {"rle": as_rle(box.size, lambda part: pattern.read(part.moved(box.x, box.y)), pattern.highest_state > 1)}
    if not piece.at:
        return entry
    # `at` is where the live cells start. With none, it is where the text does.
    return {"at": list(piece.at if piece.pattern.parts else box.moved(*piece.at)[:2]), **entry}


def write_scenario(scenario: Scenario, path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise BadInput(f"{path}: a scenario's name must end in {', '.join(SUFFIXES)}.")
    cells = [_piece_entry(piece) for piece in scenario.pieces if not _is_empty(piece)]
    content = {
        "version": VERSION,
        "model": _model_entry(scenario.model, path.parent),
        "description": scenario.description or None,
        "size": scenario.size and str(scenario.size),
        "topology": scenario.topology and str(scenario.topology),
        "seed": scenario.seed,
        "start": "random" if scenario.random else "empty",
        "parameters": _parameters_entry(scenario, path.parent),
        "featured": list(scenario.featured) or None,
        "cells": cells or None,
        "events": [as_written(event) for event in scenario.events] or None,
    }
    content = {key: value for key, value in content.items() if value is not None}
    with atomic_write(path, text=True) as file:
        if path.suffix.lower() == ".json":
            file.write(json.dumps(content, indent=2) + "\n")
        else:
            # Escapes keep odd spaces and line breaks, which reading would otherwise make plain.
            words = [scenario.description, *(event.note for event in scenario.events)]
            yaml.safe_dump(content, file, sort_keys=False, allow_unicode=all(map(str.isprintable, words)))
