"""Plaintext (.cells): "!" comments over rows of "." and "O"."""

import re
from collections.abc import Iterator

import numpy as np

from ferment.core.errors import BadInput
from ferment.formats.pattern import Export, Pattern
from ferment.formats.rows import read_rows
from ferment.formats.text import lines

SUFFIXES = (".cells", ".txt")
TAGS = {"name": "#N", "author": "#O"}


class TooManyStates(BadInput):
    pass


def read(data: bytes, pattern: Pattern) -> None:
    pattern.format = "plaintext"
    for number, offset, line in lines(data):
        if line.startswith((b"!", b"#")):
            _read_comment(line.decode(), number, pattern)
        elif line:
            rows = data[offset:]
            if b"!" in rows:
                rows = re.sub(rb"(?m)^[ \t]*!.*", b"", rows)
            read_rows(rows, pattern, number)
            return


def _read_comment(line: str, number: int, pattern: Pattern) -> None:
    # The format has no place for a rule, position or generation, so Ferment keeps them in comments.
    key, _, value = (part.strip() for part in line[1:].partition(":"))
    key = key.lower()
    if key == "rule" and value:
        pattern.set_rule(value, number)
    elif key == "position" and (match := re.fullmatch(r"(-?[0-9]{1,18}),(-?[0-9]{1,18})", value)):
        pattern.position = int(match[1]), int(match[2])
    elif key == "generation" and re.fullmatch("[0-9]{1,18}", value):
        pattern.generation = int(value)
    elif key in TAGS and value:
        pattern.comments.append(f"{TAGS[key]} {value}")
    elif line[1:].strip():
        pattern.add_comment(line if line[0] == "#" else f"#C {line[1:].strip()}")


def write(export: Export) -> Iterator[bytes]:
    names = {tag: f"{key.capitalize()}: " for key, tag in TAGS.items()}
    head = [names.get(comment[:2], "") + comment[2:].strip() for comment in export.comments]
    head += [f"Rule: {export.rule}", f"Position: {export.box.x},{export.box.y}", f"Generation: {export.generation}"]
    yield "".join(f"!{line}\n" for line in head).encode()
    for band in export.bands:
        if band.max() > 1:
            raise TooManyStates(
                f"plaintext holds two states, and this world has cells in state {band.max()}. Use .rle."
            )
        rows = np.where(band, np.uint8(ord("O")), np.uint8(ord(".")))
        yield np.pad(rows, ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes()
