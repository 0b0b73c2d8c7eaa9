"""Run-length encoded patterns, with Golly's #CXRLE line for position and generation."""

import re
from collections.abc import Iterator
from itertools import accumulate

from ferment.formats.patterns.export import Export
from ferment.formats.patterns.pattern import Pattern, read_generation
from ferment.formats.patterns.rle import header as rle_header
from ferment.formats.patterns.rle.body import read_body, write_body
from ferment.formats.patterns.rule_lookup import offer_rule, set_rule
from ferment.util.errors import quoted
from ferment.util.text import lines

BARE_BODY = re.compile(rb"[0-9bo$]+!?")
COMMENT_LINE = re.compile(rb"(?m)^[ \t]*(#.*)")
WRAPPED_RULE = re.compile(rb"(?i)rule\s*=\s*(\S.*)")
CXRLE = re.compile(r"(?i)#CXRLE")
CXRLE_KEY = re.compile(r"(?i)\b(pos|gen)\s*=\s*((?:,\s*|[^\s,])*)")

Remark = tuple[int, str]  # a line that is neither the header nor cells, with its number


class NoCells(Exception):
    """The text has neither a header nor a body. RLE is the last format to be tried, so it is no pattern at all."""

    def __init__(self, line: int) -> None:
        self.line = line


def read(data: bytes, pattern: Pattern) -> None:
    data = rle_header.on_its_own_line(data)
    remarks, body_line, body_start = _read_head(data, pattern)
    end = _end_of_body(data, body_start)
    ended = end < len(data)
    body = data[body_start:end]
    if b"#" in body:
        pieces = COMMENT_LINE.split(body)  # cells, a comment, cells, and so on
        numbers = accumulate(cells.count(b"\n") for cells in pieces[::2])
        remarks += [(body_line + n, line.decode().rstrip()) for n, line in zip(numbers, pieces[1::2], strict=False)]
        body = b"".join(pieces[::2])
    _read_remarks(remarks, pattern)
    if not pattern.header and not (body.strip() and (ended or re.fullmatch(rb"[0-9bo$\s]*", body))):
        raise NoCells(body_line)
    # B and O are states 2 and 15, unless a two-state pattern has merely been put in capitals.
    many_states = pattern.model.states(pattern.parameters) > 2 or bool(
        pattern.marked or pattern.table or ((b"A" in body or b"." in body) and re.search(rb"[B-NP-X]", body))
    )
    runs = body.rstrip(b"0123456789 \t\n") if ended else body  # Golly lets a count stand before the "!"
    read_body(runs, pattern, body_line, many_states)
    box = pattern.box
    if not ended and pattern.header and (box.right < pattern.header.width or box.bottom < pattern.header.height):
        cause = f'there is no closing "!", and the cells fill {box.right}x{box.bottom} of the {pattern.header} promised'
        pattern.warn(body_line + body.rstrip().count(b"\n"), f"{cause}. The pattern seems to be cut short.")
    _read_tail(data[end + 1 :].lstrip(b" \t"), body_line + body.count(b"\n"), pattern)


def write(export: Export) -> Iterator[bytes]:
    box = export.box
    generation = f" Gen={export.generation}" if export.generation else ""
    head = [f"#CXRLE Pos={box.x},{box.y}{generation}", *export.comments]
    head.append(f"x = {box.width}, y = {box.height}, rule = {export.rule}\n")
    yield "\n".join(head).encode()
    yield from write_body(export.parts, export.read, export.states > 2)
    if export.appendix:
        yield f"\n{export.appendix.rstrip()}\n".encode()


def _read_head(data: bytes, pattern: Pattern) -> tuple[list[Remark], int, int]:
    """Reads the header. Returns the other lines above the cells, and the line and offset at which those start."""
    header = rle_header.LINE.search(data, 0, 1 << 20)
    remarks = []
    number = 1
    for number, offset, line in lines(data):
        if re.match(rb"#r\s+\S", line) and not pattern.header:
            set_rule(pattern, line[2:].decode().strip(), number)
        elif line.startswith(b"#"):
            remarks.append((number, line.decode()))
        elif rle_header.START.match(line) and not pattern.header:
            length = rle_header.length_of(line)
            if other_keys := rle_header.read(line[:length].decode(), number, pattern):
                remarks.append((number, other_keys))
            if length < len(line):
                return remarks, number, data.index(line, offset) + length
        elif header and offset < header.start() and not BARE_BODY.fullmatch(line):
            remarks.append((number, line.decode()))  # the words of a post, above its pattern
        elif not pattern.rule_line and (wrapped := WRAPPED_RULE.fullmatch(line)):
            set_rule(pattern, wrapped[1].decode(), number)
        else:
            return remarks, number, offset
    return remarks, number, len(data)


def _end_of_body(data: bytes, start: int) -> int:
    """The offset of the first "!" that is in no comment, or else the end."""
    while (found := data.find(b"!", start)) >= 0:
        comment = COMMENT_LINE.match(data, max(start, data.rfind(b"\n", start, found) + 1))
        if not comment:
            return found
        start = comment.end()
    return len(data)


def _read_remarks(remarks: list[Remark], pattern: Pattern) -> None:
    at_top = True
    for number, text in remarks:
        at_top &= bool(CXRLE.match(text))
        if CXRLE.match(text):
            _read_cxrle(text, number, pattern, at_top)
        elif not offer_rule(pattern, text, number):
            pattern.add_comment(text if text.startswith("#") else f"#C {text}")


def _read_cxrle(text: str, line: int, pattern: Pattern, at_top: bool) -> None:
    """Golly saves its own such line at the top, and may leave an outdated one among the comments below."""
    position, generation = pattern.position, pattern.generation
    for key, value in CXRLE_KEY.findall(text):
        if key.lower() == "pos" and (match := re.fullmatch(r"([-+]?[0-9]{1,18}),\s*([-+]?[0-9]{1,18})", value)):
            position = int(match[1]), int(match[2])
        elif key.lower() == "gen" and (stated := read_generation(value)) is not None:
            generation = stated
        else:
            raise pattern.error(line, f"{quoted(f'{key}={value}')} is not like Pos=-40,17 or Gen=100.")
    if at_top or (pattern.position in (None, position) and pattern.generation in (0, generation)):
        pattern.position, pattern.generation = position, generation
        if words := CXRLE_KEY.sub("", text[len("#CXRLE") :]).strip():
            pattern.add_comment(f"#C {words}")
    else:
        pattern.warn(line, "this #CXRLE line contradicts what stands above it, and is kept only as a comment.")
        pattern.add_comment(text)


def _read_tail(tail: bytes, first_line: int, pattern: Pattern) -> None:
    """What follows the "!" is free text, which sets nothing."""

    def line_of(match: re.Match[bytes]) -> int:
        return first_line + tail.count(b"\n", 0, match.start())

    if not re.search(rb"(?m)^[ \t]*(?:[^#\s]|#CXRLE|#r )", tail):
        for _, _, comment in lines(tail):
            pattern.add_comment(comment.decode())
        return
    pattern.notes = tail.decode()
    if second := rle_header.LINE.search(tail):
        pattern.warn_of_second(line_of(second))
    elif late := (pattern.position is None and re.search(rb"(?m)^[ \t]*#CXRLE", tail)) or (
        not pattern.rule_line and re.search(rb"(?m)^[ \t]*#r ", tail)
    ):
        pattern.warn(line_of(late), 'all that follows the "!" is a note. For this line to count, move it above.')
