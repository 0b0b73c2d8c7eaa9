"""A scenario's cells: pictures, RLE, pattern files and files of amounts."""

import re
import textwrap
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ferment.core.document import Entry
from ferment.core.model.base import Model
from ferment.core.model.fields import Array, Field
from ferment.formats.documents.amounts import FieldPiece, as_file, read_amounts
from ferment.formats.files import parse_pattern, read_pattern
from ferment.formats.patterns.pattern import Pattern
from ferment.formats.patterns.rle.body import write_body
from ferment.formats.patterns.runs import Runs, find_runs
from ferment.geometry.grid import Box, Cells, Size
from ferment.models.cellwise.appearance import letters
from ferment.util.archive import on_disk
from ferment.util.array_files import ARRAY_SUFFIXES, EMBEDDED, MAX_NUMBERS
from ferment.util.errors import quoted, warn
from ferment.util.paths import as_path

SHAPES = ("picture", "rle", "file")


class Piece(NamedTuple):
    """Some starting cells. `at` is the top left of their box, or None for the middle of the grid."""

    pattern: Pattern
    at: tuple[int, int] | None


class PieceReader:
    def __init__(self, model: Model[Any], parameters: Any, folder: Path) -> None:
        self._model = model
        self._parameters = parameters
        self._folder = folder
        self._rule = model.pattern_files.header_rule(parameters)
        self._read: dict[tuple[str, str, object], Pattern] = {}  # a YAML alias can repeat a shape thousands of times
        self._amounts: dict[tuple[str, str], Array] = {}  # and so can it a file
        self.files: list[Path] = []

    def read(self, entry: Entry) -> Piece | FieldPiece:
        keys = {"picture": entry} if entry.is_text else entry.keys(("at", "field", *SHAPES))
        given = [name for name in SHAPES if name in keys]
        if len(given) != 1:
            raise entry.error(f"give each piece of cells exactly one of {', '.join(SHAPES)}.")
        kind = given[0]
        shape = keys[kind]
        place = read_place(keys["at"]) if "at" in keys else None
        field = read_field(keys.get("field"), self._model, self._parameters)
        if kind == "file" and (not field.has_states or _holds_array(shape.text, for_one_field="field" in keys)):
            return FieldPiece(field.name, self._values(shape, field), place, shape.place)
        if not field.has_states:
            way_out = 'Give a "file" of amounts, or name a "field" of states.'
            raise shape.error(f"a pattern holds states, and this model's cells are amounts. {way_out}")

        key = kind, field.name, shape.text if kind == "file" else shape.node
        if key not in self._read:
            self._read[key] = self._pattern(kind, shape, field)
        pattern = replace(self._read[key], name=shape.file, rule_line=shape.line)
        if place and kind == "picture":  # its blank margin counts, as its author sees it
            place = place[0] + pattern.box.x, place[1] + pattern.box.y
        if "field" not in keys:
            return Piece(pattern, place)
        if pattern.box.empty or pattern.box.size.area > MAX_NUMBERS:
            raise shape.error(f"a field's piece may cover 1 to {MAX_NUMBERS:,} places, not {pattern.box.size}.")
        return FieldPiece(field.name, pattern.read(pattern.box), place, shape.place, solid=False)

    def _values(self, file: Entry, field: Field) -> Array:
        if (file.text, field.name) not in self._amounts:
            values, files = file.read(lambda text: read_amounts(text, self._folder, field))
            self._amounts[file.text, field.name] = values
            self.files += files
        return self._amounts[file.text, field.name]

    def _pattern(self, kind: str, shape: Entry, field: Field) -> Pattern:
        is_first = field.name == self._model.stored_names[0]
        if kind == "picture":
            pattern = _picture(shape, self._model.pattern_files.letters if is_first else letters(field))
        elif kind == "rle":
            pattern = shape.read(
                lambda text: parse_pattern(text.encode(errors="replace"), "the RLE", self._rule, running=self._model)
            )
        else:
            path = self._folder / shape.read(as_path)
            self.files.append(on_disk(path))
            pattern = shape.read(lambda _: read_pattern(path, self._rule, self._model))
        pattern.name = shape.file
        pattern.rule_line = shape.line
        pattern.check_states(field.limits[1] + 1)
        return pattern


def read_field(entry: Entry | None, model: Model[Any], parameters: Any) -> Field:
    """Return the field that a piece or a fill names, or else the first."""
    if entry is None:
        return model.field(None, parameters)
    field = entry.read(lambda name: model.field(name.strip(), parameters))
    if field.derived or field.scratch:
        raise entry.error(f"{field.name} is worked out afresh in each step, and cannot be painted. Name another field.")
    return field


def _holds_array(written: str, *, for_one_field: bool) -> bool:
    """Whether a file of states is read as an array. A table of new cells is a pattern."""
    suffixes = ARRAY_SUFFIXES if for_one_field else ".npy"
    return bool(EMBEDDED.match(written)) or written.lower().removesuffix(".gz").endswith(suffixes)


def read_place(entry: Entry) -> tuple[int, int]:
    place = [number.whole() for number in entry.items()]
    if len(place) != 2:
        raise entry.error("at must be [x, y].")
    return place[0], place[1]


def as_rle(size: Size, read: Callable[[Box], Cells], many_states: bool) -> str:
    return b"".join(write_body([Box(0, 0, *size)], read, many_states)).decode()


def field_piece_entry(piece: FieldPiece) -> dict[str, Any]:
    """The YAML data that `PieceReader` reads back as the same piece."""
    entry: dict[str, Any] = {"at": list(piece.at)} if piece.at else {}
    values = piece.values
    if piece.solid:
        return entry | as_file(piece.field, values)
    rle = as_rle(Box.of(values).size, lambda part: values[part.slices], values.max() > 1)
    return entry | {"field": piece.field, "rle": rle}


def _picture(entry: Entry, letters: str) -> Pattern:
    states = {letter: n for n, capital in enumerate(letters) for letter in (capital, capital.lower(), str(n))}
    states[" "] = 0
    found = []
    for y, row in enumerate(_rows(entry, dead=letters[0] + "0")):
        if wrong := next((letter for letter in row if letter not in states), None):
            raise entry.error(f"row {y + 1} of the picture has {quoted(wrong)}. Its letters are {' '.join(letters)}.")
        if row:
            x, _, length, state = find_runs(np.array([[states[letter] for letter in row]], np.uint8))
            found.append((x, np.full_like(x, y), length, state))
    pattern = Pattern(entry.file)
    if any(x.size for x, *_ in found):
        pattern.parts.append(Runs.of(*map(np.concatenate, zip(*found, strict=True))))
    return pattern


def _rows(entry: Entry, dead: str) -> list[str]:
    """Return a picture's rows as they are drawn. A space that is left in one is a dead cell."""
    text = entry.text
    style = getattr(entry.node, "style", None)
    words = text.split()
    is_spaced = all(len(word) == 1 for word in words)  # as in ". O ."
    if style != "|" and is_spaced and 1 < entry.node.end_mark.line - entry.node.start_mark.line + 1 < len(words):
        warn(f'{entry.place}: YAML joins these lines, so their spaces may part rows. Start the picture with "|".')
    if style in (None, ">"):  # YAML has turned line breaks into spaces, and blank lines into line breaks
        text = re.sub(r"\n+", lambda breaks: breaks[0] + "\n", text.strip())
        return re.sub(r"[^\S\n]+", "\n", text).split("\n")
    if "\n" not in text.strip() and not (is_spaced and "\n" in text):
        return words

    rows = [row.rstrip() for row in textwrap.dedent("\n".join(text.splitlines())).strip("\n").split("\n")]
    if any(letter in text for letter in dead):
        if is_spaced:
            return ["".join(row.split()) for row in rows]
        rows = [row.strip() for row in rows]
        if any(" " in row for row in rows):
            warn(f'{entry.place}: the spaces in this picture are read as dead cells. Write "{dead[0]}" for those.')
    elif words and all(re.fullmatch(r"(\S( \S)+)?", row) for row in rows):
        warn(f'{entry.place}: the spaces in this picture are read as mere spacing. Write "{dead[0]}" for a gap.')
        return [row[::2] for row in rows]
    return rows
