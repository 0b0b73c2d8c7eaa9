"""Life 1.06: one live cell to a line."""

import re

import numpy as np

from ferment.core.errors import quoted
from ferment.formats.life105 import read_hash_line
from ferment.formats.pattern import Pattern
from ferment.formats.runs import Runs, merged

NUMBER = rb"[-+]?[0-9]{1,15}"
PAIR = rb"[ \t]*%b(?:[ \t]+|[ \t]*,[ \t]*)%b[^\S\n]*$" % (NUMBER, NUMBER)
OTHER_LINE = re.compile(rb"(?m)^[^\S\n]*+(?=\S)(?!%b)(.*)" % PAIR)


def read(data: bytes, pattern: Pattern) -> None:
    pattern.format = "Life 1.06"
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
        read_hash_line(line, number, pattern)
    if text := b" ".join([*pieces, data[start:]]).replace(b",", b" ").strip():
        x, y = np.fromstring(text, np.int64, sep=" ").reshape(-1, 2).T
        pattern.parts += merged([Runs.of(x, y, np.ones_like(x), np.ones(len(x), np.uint8))])
