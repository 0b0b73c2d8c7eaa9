"""Events as a snapshot's header holds them."""

import base64
import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from ferment.core.search_path import in_full
from ferment.core.simulation.events import Event, Stamp
from ferment.core.simulation.painting import Stroke
from ferment.formats.snapshot.bit_planes import from_bit_planes, to_bit_planes
from ferment.geometry.brush_path import BrushPath
from ferment.geometry.grid import Box, parse_size, whole
from ferment.geometry.size_limits import LAST_GENERATION
from ferment.models.life.rules.rule import SUPER_STATES
from ferment.models.life.rules.tables.rule_file import is_rule_file
from ferment.util.array_files import EMBEDDED

MAX_PLACES = 1 << 25  # several files' worth


def as_stored(event: Event) -> dict[str, Any]:
    stamps = [
        {
            "box": list(stamp.box),
            "type": stamp.cells.dtype.name,
            "solid": stamp.solid,
            "planes": base64.b64encode(to_bit_planes(stamp.cells.reshape(len(stamp.cells), -1))).decode(),
        }
        | ({"marked": True} if stamp.marked else {})
        | ({"field": stamp.field} if stamp.field else {})
        | ({"length": stamp.cells.shape[2]} if stamp.cells.ndim == 3 else {})
        for stamp in event.stamps
    ]
    stored = {"step": event.step, "set": in_full(event.values), "cells": stamps, "note": event.note}
    strokes = [[stroke.name, *stroke.path, stroke.value] for stroke in event.strokes]
    return stored | ({"strokes": strokes} if strokes else {})


def from_stored(stored: Iterable[dict[str, Any]], parameters: Any) -> list[Event]:
    """Return a header's events. A faulty one raises BadInput, or whatever error its first use brings."""
    events = []
    places = 0
    for each in stored:
        stamps = []
        for stamp in each["cells"]:
            x, y, *sides = (whole(number, "a box") for number in stamp["box"])
            box = Box(x, y, *parse_size(sides))
            shape = (whole(stamp["length"], "a length", 1),) if "length" in stamp else ()
            numbers = box._replace(width=box.width * math.prod(shape))  # those of a vector lie side by side
            places = whole(places + numbers.size.area, "the places that its events paint", 0, MAX_PLACES)
            if stamp["type"] not in ("uint8", "int32", "int64", "float32"):
                raise ValueError
            cells = from_bit_planes(base64.b64decode(stamp["planes"]), numbers, np.dtype(stamp["type"]))
            cells = cells.reshape(*box.shape, *shape)
            marked = bool(stamp.get("marked"))
            if marked and (cells.dtype != np.uint8 or cells.max() >= SUPER_STATES):
                raise ValueError
            stamps.append(Stamp(cells, (x, y), bool(stamp["solid"]), marked, str(stamp.get("field", ""))))
        step = whole(each["step"], "an event's step", 0, LAST_GENERATION)
        values = dict(each["set"])
        if isinstance(rule := values.get("rule"), str) and is_rule_file(rule):
            values["rule"] = parameters.changed({"rule": rule}).rule  # which has a name to show
        inputs = {name: text for name, text in values.items() if EMBEDDED.match(str(text))}
        values |= {name: parameters.changed({name: text}).as_dict()[name] for name, text in inputs.items()}  # likewise
        strokes = [Stroke(name, BrushPath.parse(*path), value) for name, *path, value in each.get("strokes", ())]
        events.append(Event(step, values, tuple(stamps), each["note"].strip(), strokes=tuple(strokes)))
    return events
