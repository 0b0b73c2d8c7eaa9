"""Life 1.06: one live cell to a line."""

import re
from collections.abc import Iterator

import numpy as np

from ferment.formats.patterns.export import Export, Unfit
from ferment.formats.patterns.lif.life105 import read_hash_line
from ferment.formats.patterns.number_table import only_starts_like_coordinates
from ferment.formats.patterns.pattern import Pattern, read_generation
from ferment.formats.patterns.rle.notes import as_notes
from ferment.formats.patterns.runs import Runs, merged
from ferment.geometry.grid import bands_of
from ferment.util.errors import quoted

NUMBER = rb"[-+]?[0-9]{1,15}"
PAIR = rb"[ \t]*%b(?:[ \t]+|[ \t]*,[ \t]*)%b[^\S\n]*$" % (NUMBER, NUMBER)
OTHER_LINE = re.compile(rb"(?m)^[^\S\n]*+(?=\S)(?!%b)(.*)" % PAIR)


def starts_with_pair(content: bytes) -> bool:
    return bool(re.match(rb"(?m)" + PAIR, content))


def looks_like(head: bytes, content: bytes) -> bool:
    return starts_with_pair(content) and not only_starts_like_coordinates(content)


def read(data: bytes, pattern: Pattern) -> None:
    pattern.position = (0, 0)
    pieces = []
    start = 0
    number = 1
    for match in OTHER_LINE.finditer(data):
        pieces.append(data[start : match.start()])
        start = match.end()
        number += pieces[-1].count(b"\n")
        line = match[1].decode().strip()
        if not line.startswith("#"):
            raise pattern.error(number, f'{quoted(line)} is not a cell\'s x and y, like "-2 7".')
        if line.startswith("#G ") and (generation := read_generation(line[3:])) is not None:
            pattern.generation = generation
        else:
            read_hash_line(line, number, pattern)
    if text := b" ".join([*pieces, data[start:]]).replace(b",", b" ").strip():
        x, y = np.fromstring(text, np.int64, sep=" ").reshape(-1, 2).T
        if len(x) > 2 and b"#" not in data and not (np.stack([x, y]) >> 1).any():
            cause = "two columns are read as the x and y of live cells. If they are a table of 0s and 1s"
            pattern.warn(1, f"{cause}, add a third column of 0s.")
        pattern.parts += merged([Runs.of(x, y, np.ones_like(x), np.ones(len(x), np.uint8))])


def write(export: Export) -> Iterator[bytes]:
    """Yield the file. The format has no rule or generation, but Golly reads #R all the same, and passes over #G."""
    head = ["#Life 1.06", *(line for line in export.comments if line != "#N")]  # which here would name a rule
    if export.rule != "B3/S23":
        head.append(f"#R {export.rule}")
    if export.generation:
        head.append(f"#G {export.generation}")
    head += as_notes(export.appendix)
    yield "".join(f"{line}\n" for line in head).encode()
    for band in bands_of(export.parts, 1 << 20):
        cells = export.read(band)
        if cells.max() > 1:
            raise Unfit(f"Life 1.06 holds two states, and this world has cells in state {cells.max()}. Use .rle.")
        places = np.argwhere(cells)[:, ::-1] + (export.box.x + band.x, export.box.y + band.y)
        yield b"%d %d\n" * len(places) % tuple(places.ravel().tolist())
