"""A table of numbers, one for each cell, as numpy or a spreadsheet saves it or a person types it."""

import io
import re

import numpy as np

from ferment.formats.patterns.pattern import Pattern
from ferment.formats.patterns.rule_lookup import offer_rule
from ferment.geometry.grid import Cells, Size
from ferment.util.errors import quoted
from ferment.util.table_rows import COMMENT, DECIMAL_COMMA, SEPARATOR_HINT, split_row

ROW = re.compile(rb"(?=.*[0-9])[-+0-9.eE\[\]\",; \t]+")
CHUNK_CELLS = 1 << 20
PROBED_LINES = 20  # lines, of which a title may take some

Row = tuple[int, list[bytes]]  # its line and its entries


def looks_like(head: bytes, content: bytes) -> bool:
    first = content.split(b"\n", PROBED_LINES)[:PROBED_LINES]
    rows = [line for line in first if ROW.fullmatch(line) and len(_entries(line)) > 1]
    return len(rows) >= len(first) / 2 and b"$" not in content and not content.endswith(b"!")


def only_starts_like_coordinates(content: bytes) -> bool:
    """Whether rows of zeros and ones are a table and no list of x and y: they repeat, or have more than two entries."""
    if content.translate(None, b"01, \t\n") or re.search(rb"[01]{2}", content):
        return False
    rows = [tuple(re.findall(rb"[01]", line)) for line in content.split(b"\n", PROBED_LINES)[:PROBED_LINES] if line]
    return len(set(rows)) < len(rows) or any(len(row) != 2 for row in rows)


def read(data: bytes, pattern: Pattern) -> None:
    rows: list[Row] = []
    width = height = 0
    for number, text in enumerate(io.BytesIO(data), 1):
        line = text.strip(b" \n")  # tabs at its ends are empty entries
        if COMMENT.match(line):
            if not offer_rule(pattern, line.decode(), number):
                pattern.add_comment(line.decode().removeprefix("!"))
        elif (width or not SEPARATOR_HINT.fullmatch(line)) and (entries := _entries(line)):
            if len(entries) != (width := width or len(entries)):
                _as_cells(rows[:1], pattern)  # a title would be the better cause to name
                _as_cells([(number, entries)], pattern)
                raise pattern.error(number, f"this row has {len(entries):,} cells, and the first has {width:,}.")
            rows.append((number, entries))
        if len(rows) * width >= CHUNK_CELLS:
            pattern.add_cells(_as_cells(rows, pattern), top=height)
            height += len(rows)
            rows = []
    if rows:
        pattern.add_cells(_as_cells(rows, pattern), top=height)
    pattern.header = Size(width, height + len(rows))


def _entries(line: bytes) -> list[bytes]:
    """Split a row into its entries. An empty one is a dead cell, and a row of bare digits has a cell for each."""
    entries = split_row(line, empty=b"0")
    is_digits = len(entries) == 1 and entries[0].isdigit() and b"," not in line
    return [bytes([digit]) for digit in entries[0]] if is_digits else entries


def _as_cells(rows: list[Row], pattern: Pattern) -> Cells:
    states: dict[bytes, int] = {}
    for number, entries in rows:
        states |= {entry: _state(entry, number, pattern) for entry in dict.fromkeys(entries) if entry not in states}
    return np.array([list(map(states.__getitem__, entries)) for _, entries in rows], np.uint8)


def _state(entry: bytes, line: int, pattern: Pattern) -> int:
    number = entry.replace(b",", b".")
    if re.fullmatch(rb"[0-9]+(\.[0-9]*)?([eE][-+]?[0-9]+)?", number) and float(number) in range(256):
        return int(float(number))
    advice = "A table holds only numbers, such as 0 for dead and 1 for alive."
    if DECIMAL_COMMA.fullmatch(entry) or re.search(rb"[0-9][; \t]+[0-9]", entry):
        advice = "Part all entries in the same way: beside semicolons, tabs or spaces, a comma is a decimal mark."
    raise pattern.error(line, f"{quoted(entry.decode(errors='replace'))} is not a state. {advice}")
