"""The header of an RLE file, such as x = 3, y = 3, rule = B3/S23."""

import re

from ferment.formats.patterns.pattern import Pattern, read_generation
from ferment.formats.patterns.rule_lookup import set_rule
from ferment.geometry.grid import Size
from ferment.util.errors import quoted

START = re.compile(rb"(?i)x\s*=")
SIZE = rb"x *= *-?[0-9]+[ ,]*y *="
LINE = re.compile(rb"(?im)^[ \t]*%b" % SIZE)
OTHER_KEYS = r"(?:,? ?(?!rule)[a-z]+ ?= ?[^\s,=]+ ?)*"  # that other programs add
SIDE = "(-?[0-9]{1,18})"
RULE = r"rules? ?= ?(?P<rule>.*?)(?P<after>, ?[a-z]+ ?=.*)?"
GENERATION = re.compile(r"(?i)\bgen(?:eration)? ?= ?([0-9]+)\b,?")
WHOLE = re.compile(rf"(?i)x ?= ?{SIDE} ?,? ?y ?= ?{SIDE} ?(?P<before>{OTHER_KEYS}),? ?(?:{RULE})?")
CELLS = re.compile(rb"[0-9.bop-yA-X$]*+(?:!.*)?")


def read(text: str, line: int, pattern: Pattern) -> str:
    """Set the pattern's size, rule and generation from a header line. Returns any other keys, as they are written."""
    match = WHOLE.fullmatch(" ".join(text.split()).rstrip(" ,"))
    if not match:
        raise pattern.error(line, f'{quoted(text)} is not a header like "x = 3, y = 3, rule = B3/S23".')
    pattern.header = Size(max(0, int(match[1])), max(0, int(match[2])))
    if match["rule"]:
        set_rule(pattern, match["rule"], line)
    others = match["before"] + (match["after"] or "")
    if (stated := GENERATION.search(others)) and (generation := read_generation(stated[1])) is not None:
        pattern.generation = generation
        others = others.replace(stated[0], "", 1)
    return others.strip(" ,")


def length_of(line: bytes) -> int:
    """Return how much of a line is the header. Chat programs and web pages join lines, so cells may follow on it."""
    if b"$" not in line and b"!" not in line:
        return len(line)
    end = line.find(b"!") + 1 or len(line)
    words = list(re.finditer(rb"\S+", line[:end]))
    first = len(words)
    while CELLS.fullmatch(words[first - 1][0]) and not words[first - 2][0].endswith(b"="):
        first -= 1
    cells = (word for word in words[first:] if not word[0][-1:].isdigit() or b"$" in word[0])  # not B3 / S23's end
    return next((word.start() for word in cells), len(line))


def on_its_own_line(data: bytes) -> bytes:
    """Return the file with its line breaks restored, if the header has been joined to the comments before it."""
    joined = None if LINE.search(data, 0, 1 << 20) else re.match(rb"(#.*?[ \t])(%b.*!\s*)\Z" % SIZE, data[: 1 << 20])
    if not joined:
        return data
    return re.sub(rb"[ \t](?=#(?:CXRLE|[CNOr]) )", b"\n", joined[1]) + b"\n" + data[joined.start(2) :]
