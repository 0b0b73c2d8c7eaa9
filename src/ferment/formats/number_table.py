"""A table of numbers, one for each cell, as numpy or a spreadsheet saves it or a person types it."""

import io
import re

import numpy as np

from ferment.core.errors import quoted
from ferment.core.grid import Cells, Size
from ferment.formats.pattern import Pattern

ROW = re.compile(rb"(?=.*[0-9])[-+0-9.eE\[\]\",; \t]+")
DELIMITER = re.compile(rb"[,;\t]")
COMMENT = re.compile(rb"!|#(?![A-Z/0]+[!?]?[,;\t])")  # but no spreadsheet's error, such as #N/A
CHUNK_CELLS = 1 << 20
LOOKED_AT = 20  # lines, of which a title may take some

Row = tuple[int, list[bytes]]  # its line and its entries


def is_table(content: bytes) -> bool:
    first = content.split(b"\n", LOOKED_AT)[:LOOKED_AT]
    rows = [line for line in first if ROW.fullmatch(line) and len(_entries(line)) > 1]
    return len(rows) >= len(first) / 2 and b"$" not in content and not content.endswith(b"!")


def read(data: bytes, pattern: Pattern) -> None:
    pattern.format = "table of numbers"
    rows: list[Row] = []
    width = height = 0
    for number, text in enumerate(io.BytesIO(data), 1):
        line = text.strip(b" \n")  # tabs at its ends are empty entries
        if COMMENT.match(line):
            pattern.add_comment(line.decode().removeprefix("!"))
        elif entries := _entries(line):
            if len(entries) != (width := width or len(entries)):
                _as_cells(rows[:1], pattern)  # a title would be the better cause to name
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
    """An empty one is a dead cell."""
    text = line.replace(b"],", b"").translate(None, b'[]"')
    if DELIMITER.search(text):
        return [entry.strip() or b"0" for entry in DELIMITER.split(text)]
    words = text.split()
    return [bytes([digit]) for digit in words[0]] if len(words) == 1 and words[0].isdigit() else words


def _as_cells(rows: list[Row], pattern: Pattern) -> Cells:
    states: dict[bytes, int] = {}
    for number, entries in rows:
        for entry in dict.fromkeys(entries).keys() - states.keys():
            if not re.fullmatch(rb"[0-9]+\.?[0-9]*([eE][-+]?[0-9]+)?", entry) or float(entry) not in range(256):
                cause = f"{quoted(entry.decode(errors='replace'))} is not a state"
                raise pattern.error(number, f"{cause}. A table holds only numbers, such as 0 for dead and 1 for alive.")
            states[entry] = int(float(entry))
    return np.array([list(map(states.__getitem__, entries)) for _, entries in rows], np.uint8)
