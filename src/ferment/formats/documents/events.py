"""Reads the events of a scenario, a sweep file or a file of events."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ferment.core.document import Entry, as_integer, blaming, parse_document, read_size
from ferment.core.model.base import Model
from ferment.core.model.fields import Field, parse_block
from ferment.core.model.parameters import as_float
from ferment.core.search_path import SearchPath, paths_in
from ferment.core.simulation.events import Event, Stamp
from ferment.core.simulation.painting import Stroke
from ferment.formats.documents.amounts import FieldPiece
from ferment.formats.documents.pieces import PieceReader, read_field, read_place
from ferment.geometry.brush_path import DEFAULT_RADIUS, BrushPath
from ferment.geometry.grid import Box, Size
from ferment.geometry.size_limits import LAST_GENERATION
from ferment.models.life.rules.lookup import asks_for_marks
from ferment.models.life.rules.marks import NAMES as MARK_NAMES
from ferment.util.errors import BadInput, at, quoted, suggest
from ferment.util.text import read_file

VERSION = 1  # of a file that holds only events
KEYS = ("step", "set", "cells", "fill", "stroke", "note")
MAX_EVENTS = 10_000
MAX_PLACES = 1 << 22  # that all of a file's events paint. A snapshot's header has room for several times as many.
MIN_PLACES = 256  # that a piece counts as
MAX_NOTE_LENGTH = 500


class EventReader:
    """Reads events. Use one for a whole file, as its limits are on all the events in it."""

    def __init__(self, folder: Path, search_path: SearchPath) -> None:
        self.files: list[Path] = []  # that cells and values came from
        self._folder = folder
        self._search_path = search_path.for_document_in(folder)
        self._events = 0
        self._places = 0

    def read(self, entry: Entry, model: Model[Any], parameters: Any) -> list[Event]:
        """Return the events in the order in which they happen. `parameters` are the world's before the first."""
        if entry.is_text and not entry.text:
            return []
        items = entry.items() if entry.is_list else [entry]
        self._events += len(items)
        if self._events > MAX_EVENTS:
            raise entry.error(f"the file has more than {MAX_EVENTS:,} events, which is the limit.")
        written = [_keys(item, model) for item in items]
        events = []
        for step, item, keys in sorted(written, key=lambda each: each[0]):
            values = _read_values(keys["set"], model, parameters, self._search_path) if "set" in keys else {}
            parameters = parameters.changed(values)
            model = model.variant(parameters, values)
            stamps = [self._fill(each, model, parameters) for each in _listed(keys.get("fill"))]
            pieces = PieceReader(model, parameters, self._folder)
            stamps += [self._piece(each, pieces) for each in _listed(keys.get("cells"))]
            self.files += [*pieces.files, *paths_in(values)]
            for stamp in stamps:
                if stamp.marked:
                    model = model.with_marks(parameters, int(stamp.cells.max()) + 1)
            strokes = [self._stroke(each, model, parameters) for each in _listed(keys.get("stroke"))]
            event = Event(step, values, tuple(stamps), _read_note(keys.get("note")), item.place, tuple(strokes))
            if not event.words:
                raise item.error('this event does nothing. Give it "set", "cells", "fill", "stroke" or a "note".')
            events.append(event)
        return events

    def _piece(self, entry: Entry, reader: PieceReader) -> Stamp:
        piece = reader.read(entry)
        if isinstance(piece, FieldPiece):
            self._count(entry, Box.of(piece.values).size, piece.values[0, 0].size)
            return Stamp(piece.values, piece.at, piece.solid, field=piece.field)
        live, place = piece
        pattern = live.with_marks or live
        box = pattern.box
        if box.empty:
            raise entry.error('these cells are all empty, and those leave the world as it is. To erase, use "fill".')
        self._count(entry, box.size)
        if place:  # as for a scenario's pieces, it is that of the live cells
            place = place[0] + box.x - live.box.x, place[1] + box.y - live.box.y
        return Stamp(pattern.read(box), place, solid=False, marked=pattern.keeps_marks and pattern.highest_state > 1)

    def _fill(self, entry: Entry, model: Model[Any], parameters: Any) -> Stamp:
        keys = entry.keys(("at", "size", "value", "field"))
        if "size" not in keys:
            raise entry.error("a fill needs a size, as in {at: [10, 20], size: 8x4, value: 0}.")
        size = read_size(keys["size"])
        is_whole = "field" not in keys  # so that it paints new cells
        field = (
            model.field(model.pattern_name, parameters) if is_whole else read_field(keys["field"], model, parameters)
        )
        self._count(entry, size, field.cell_numbers)
        has_marks = is_whole and bool(model.pattern_field)
        names = MARK_NAMES[: field.limits[1] + 1] if has_marks else field.states
        value = _read_value(keys["value"], field, names) if "value" in keys else 0
        place = read_place(keys["at"]) if "at" in keys else None
        cells = np.full((size.height, size.width, *field.shape), value, field.dtype)
        return Stamp(cells, place, solid=True, marked=has_marks and value > 1, field="" if is_whole else field.name)

    def _stroke(self, entry: Entry, model: Model[Any], parameters: Any) -> Stroke:
        keys = entry.keys(("brush", "from", "to", "radius", "value"))
        if not keys.keys() >= {"brush", "from"}:
            raise entry.error("a stroke needs a brush and a place, as in {brush: stir, from: [10, 20], to: [14, 20]}.")
        ends = [[_read_number(each) for each in keys.get(end, keys["from"]).items()] for end in ("from", "to")]
        radius = _read_number(keys["radius"]) if "radius" in keys else DEFAULT_RADIUS
        name = keys["brush"].text.strip()
        value: Any = keys.get("value")
        if value and name in model.stored_names:
            field = model.field(name, parameters)
            value = _read_value(value, field, field.states)
        self._count(entry, Size(1, 1))
        with at(entry.place):
            return Stroke(name, BrushPath.parse(ends[0], ends[1], radius), value)

    def _count(self, entry: Entry, size: Size, numbers: int = 1) -> None:
        self._places += max(size.area * numbers, MIN_PLACES)
        if self._places > MAX_PLACES:
            raise entry.error(f"with these {size} cells, the file's events pass the limit of {MAX_PLACES:,} places.")


def read_events_file(
    path: Path, model: Model[Any], parameters: Any, search_path: SearchPath
) -> tuple[list[Event], list[Path]]:
    """Return a file's events, and all the files that were read for them."""
    document = parse_document(read_file(path), str(path), VERSION, "a file of events")
    entry = document if document.is_list else document.keys(("version", "events")).get("events")
    if entry is None:
        raise document.error('it has no "events:".')
    reader = EventReader(path.parent, search_path)
    return reader.read(entry, model, parameters), [path, *reader.files]


def _keys(item: Entry, model: Model[Any]) -> tuple[int, Entry, dict[str, Entry]]:
    def misplaced(name: str) -> str:
        return f'{quoted(name)} is a parameter. Put it under "set:".' if name in model.parameters.settings() else ""

    keys = item.keys(KEYS, misplaced)
    if "step" not in keys:
        raise item.error("an event needs a step, as in {step: 200, note: Look now.}.")
    return keys["step"].whole(0, LAST_GENERATION), item, keys


def _listed(entry: Entry | None) -> list[Entry]:
    if entry is None:
        return []
    return entry.items() if entry.is_list else [entry]


def _read_values(entry: Entry, model: Model[Any], parameters: Any, search_path: SearchPath) -> dict[str, Any]:
    def of_the_grid(name: str) -> str:
        return f"an event cannot change the {name}." if name in ("size", "topology", "seed", "max_size") else ""

    settings = parameters.settings()
    entries = entry.keys(settings, of_the_grid)
    for name, each in entries.items():
        if settings[name].starting:
            raise each.error(f"{name} belongs to the start, and an event cannot change it.")
    with blaming(entries):
        changed = parameters.changed(model.with_files({name: each.text for name, each in entries.items()}, search_path))
    changed.warn_of_rounding(entries)
    values = {name: changed.as_dict()[name] for name in entries}
    if "rule" in entries and asks_for_marks(entries["rule"].text):
        asked = model.variant(changed, {"rule": entries["rule"].text})
        if asked.pattern_field:  # the parameter itself holds only the plain rule
            values["rule"] = asked.pattern_files.header_rule(changed)
    return values


def _read_note(entry: Entry | None) -> str:
    note = " ".join(entry.text.split()) if entry else ""
    if entry and len(note) > MAX_NOTE_LENGTH:
        raise entry.error(f"this note has {len(note):,} characters, and the limit is {MAX_NOTE_LENGTH}.")
    return note


def _read_number(entry: Entry) -> float:
    try:
        return as_float(entry.text)
    except ValueError:
        raise entry.error(f"{entry.name} takes numbers, and not {quoted(entry.text)}.") from None


def _read_value(entry: Entry, field: Field, names: Sequence[str]) -> Any:
    """Return a cell's value. For a vector or an array it is a list, or one number for them all."""
    one_number = replace(field, length=0)
    if not (field.length and entry.is_list):
        return entry.read(lambda text: _read_cell(text, one_number, names))
    if len(entry.items()) != field.length:
        raise entry.error(f"{field.name} holds {field.length} numbers. Give that many, or one for them all.")
    return tuple(_read_value(each, one_number, names) for each in entry.items())


def _read_cell(text: str, field: Field, names: Sequence[str]) -> Any:
    """Return a cell's value, given as a number or as the name of a state."""
    states = [state.lower() for state in names]
    if text.strip().lower() in states:
        return states.index(text.strip().lower())
    try:
        number = as_float(text) if field.is_float else as_integer(text)
        return parse_block([[number]], field)[0].item()
    except (ValueError, BadInput):
        advice = suggest(text, names) if field.states else "It takes {:g} to {:g}.".format(*field.limits)
        raise BadInput(f"{quoted(text)} is no value of {field.name}. {advice}".rstrip()) from None
