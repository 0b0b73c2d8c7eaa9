"""Life 1.05: blocks of rows, each placed by a #P line."""

import re

from ferment.formats.patterns.pattern import Pattern
from ferment.formats.patterns.rows import looks_drawn, read_rows
from ferment.formats.patterns.rule_lookup import set_rule
from ferment.formats.patterns.runs import merged
from ferment.util.errors import quoted

HASH_LINE = re.compile(rb"(?m)^[ \t]*(#.*)\n?")


def looks_like(head: bytes, content: bytes) -> bool:
    return looks_drawn(content) and bool(re.search(rb"(?m)^#P", head))


def read(data: bytes, pattern: Pattern) -> None:
    pattern.position = (0, 0)
    pieces = HASH_LINE.split(data)  # rows, a # line, rows, and so on
    x = y = 0
    number = 1
    for index, piece in enumerate(pieces):
        if index % 2 == 0:
            if piece:
                read_rows(piece, pattern, number, x, y)
            number += piece.count(b"\n")
            y += piece.count(b"\n")
            continue
        line = piece.decode().strip()
        if line.startswith("#P"):
            if not (match := re.fullmatch(r"#P(?:\s*([-+]?[0-9]{1,15})[\s,]+([-+]?[0-9]{1,15}))?", line)):
                raise pattern.error(number, f'{quoted(line)} is not a position like "#P -5 2".')
            x, y = int(match[1] or 0), int(match[2] or 0)
        else:
            read_hash_line(line, number, pattern)
        number += 1
    pattern.parts[:] = merged(pattern.runs)  # blocks may overlap


def read_hash_line(line: str, number: int, pattern: Pattern) -> None:
    if re.match(r"#R\s*\S", line):
        set_rule(pattern, line[2:].strip(), number)
    elif line != "#N" and not line.lower().startswith("#life"):  # a bare #N means Conway's rule
        pattern.add_comment(line)
