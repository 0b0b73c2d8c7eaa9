"""A table of numbers, one for each cell, as numpy or a spreadsheet saves it or a person types it."""

import io
import re

import numpy as np

from ferment.core.errors import quoted
from ferment.core.grid import Cells, Size
from ferment.core.text import lines
from ferment.formats.pattern import Pattern

NUMBER = rb"[0-9]+(?:\.[0-9]*)?(?:[eE][-+]?[0-9]+)?"
ROW = re.compile(rb"(?m)[\[ \t]*(?:[0-9]{2,}|%b(?:[,; \t]+%b)+)[\],; \t]*$" % (NUMBER, NUMBER))
TO_SPACES = bytes.maketrans(b"[],;\t", b"     ")
CHUNK_ROWS = 1024


def read(data: bytes, pattern: Pattern) -> None:
    pattern.format = "table of numbers"
    rows: list[tuple[int, bytes]] = []
    width = height = 0
    for number, _, line in lines(data):
        if line.startswith((b"#", b"!")):
            pattern.add_comment(line.decode().removeprefix("!"))
        elif words := line.translate(TO_SPACES).strip():
            words = words if b" " in words else _spaced(words)
            count = len(words.split())
            if count != (width := width or count):
                raise pattern.error(number, f"this row has {count:,} cells, and the first has {width:,}.")
            rows.append((number, words))
        if len(rows) == CHUNK_ROWS:
            pattern.add_cells(_as_cells(rows, pattern), top=height)
            height += len(rows)
            rows = []
    if rows:
        pattern.add_cells(_as_cells(rows, pattern), top=height)
    pattern.header = Size(width, height + len(rows))


def _spaced(digits: bytes) -> bytes:
    spaced = bytearray(b" " * (2 * len(digits) - 1))
    spaced[::2] = digits
    return bytes(spaced)


def _as_cells(rows: list[tuple[int, bytes]], pattern: Pattern) -> Cells:
    if (cells := _parsed([text for _, text in rows])) is not None:
        return cells
    number, text = next(row for row in rows if _parsed([row[1]]) is None)
    word = next(word for word in dict.fromkeys(text.split()) if _parsed([word]) is None)
    raise pattern.error(
        number, f"{quoted(word.decode(errors='replace'))} is not a state. Use 0 for dead and 1 for alive."
    )


def _parsed(rows: list[bytes]) -> Cells | None:
    try:
        values = np.loadtxt(
            io.BytesIO(b"\n".join(b" ".join(row.split()) for row in rows)), np.float32, None, " ", ndmin=2
        )
    except ValueError:
        return None
    return values.astype(np.uint8) if np.isin(values, np.arange(256)).all() else None
