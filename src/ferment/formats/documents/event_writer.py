"""Writes events in the form that events.py reads."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from ferment.core.search_path import in_full
from ferment.core.simulation.events import Event, Stamp
from ferment.core.simulation.painting import Stroke
from ferment.formats.documents.amounts import FieldPiece
from ferment.formats.documents.events import VERSION
from ferment.formats.documents.pieces import as_rle, field_piece_entry
from ferment.geometry.grid import Box
from ferment.models.life.rules.rule import HISTORY_STATES
from ferment.util.files import atomic_write


def write_events_file(events: Iterable[Event], path: Path) -> None:
    with atomic_write(path, text=True) as file:
        yaml.safe_dump({"version": VERSION, "events": [as_written(event) for event in events]}, file, sort_keys=False)


def as_written(event: Event) -> dict[str, Any]:
    """Return an event as the YAML data that `EventReader` reads back as the same event."""
    fills = []
    cells: list[dict[str, Any]] = []
    for stamp in event.stamps:
        place = {"at": list(stamp.anchor.moved(*stamp.at)[:2])} if stamp.at else {}
        size = Box.of(stamp.cells).size
        if stamp.solid and not cells and (stamp.cells == stamp.cells[0, 0]).all():  # fills are painted first
            field = {"field": stamp.field} if stamp.field else {}
            fills.append({**place, "size": str(size), **field, "value": stamp.cells[0, 0].tolist()})
        elif stamp.field:
            cells.append(field_piece_entry(FieldPiece(stamp.field, stamp.cells, stamp.at, solid=stamp.solid)))
        else:
            cells.append({**place, "rle": _rle_of(stamp)})
    keys: dict[str, Any] = {"set": in_full(event.values), "fill": fills, "cells": cells}
    keys |= {"stroke": list(map(_stroke_entry, event.strokes)), "note": event.note}
    return {"step": event.step} | {key: value for key, value in keys.items() if value}


def _stroke_entry(stroke: Stroke) -> dict[str, Any]:
    start, end, radius = stroke.path
    value = {} if stroke.value is None else {"value": np.array(stroke.value).tolist()}
    return {"brush": stroke.name, "from": list(start), "to": list(end), "radius": radius, **value}


def _rle_of(stamp: Stamp) -> str:
    size = Box.of(stamp.cells).size
    body = as_rle(size, lambda part: stamp.cells[part.slices], stamp.cells.max() > 1)
    if not stamp.marked:
        return body
    rule = "LifeHistory" if stamp.cells.max() < HISTORY_STATES else "LifeSuper"  # says only what its states mean
    return f"x = {size.width}, y = {size.height}, rule = {rule}\n{body}"
