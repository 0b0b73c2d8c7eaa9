"""Run-length encoded patterns, with Golly's #CXRLE line for position and generation."""

import re
from collections.abc import Iterator

from ferment.core.errors import quoted
from ferment.core.text import lines
from ferment.formats import rle_header
from ferment.formats.pattern import Export, Pattern, read_generation
from ferment.formats.rle_body import read_body, write_body

BARE_BODY = re.compile(rb"[0-9bo$]+!?")
COMMENT_LINE = re.compile(rb"(?m)^[ \t]*(#.*)")


def read(data: bytes, pattern: Pattern) -> None:
    pattern.format = "RLE"
    data = rle_header.on_its_own_line(data)
    header = rle_header.LINE.search(data, 0, 1 << 20)
    body_line = 1
    body_start = len(data)
    at_top = True
    for body_line, offset, line in lines(data):
        if line.startswith(b"#"):
            at_top &= line.startswith(b"#CXRLE")
            _read_hash_line(line.decode(), body_line, pattern, at_top)
        elif rle_header.START.match(line) and not pattern.header:
            length = rle_header.length_of(line)
            rle_header.read(line[:length].decode(), body_line, pattern)
            if length < len(line):
                body_start = data.index(line, offset) + length
                break
        elif header and offset < header.start() and not BARE_BODY.fullmatch(line):
            pattern.add_comment(f"#C {line.decode()}")  # the words of a post, above its pattern
        else:
            body_start = offset
            break

    def set_aside(match: re.Match[bytes]) -> bytes:
        _keep_comment(match[1].decode().rstrip(), pattern)
        return b""

    body = data[body_start:]
    if b"#" in body:
        body = COMMENT_LINE.sub(set_aside, body)
    body, ended, rest = body.partition(b"!")
    if not pattern.header and not (body.strip() and (ended or re.fullmatch(rb"[0-9bo$\s]*", body))):
        formats = "RLE, plaintext, Life 1.05, Life 1.06, macrocell, MCell, an apgcode, a table of numbers or a picture"
        raise pattern.error(body_line, f"there is no pattern here: this is not {formats}.")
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
    pattern.has_tail = bool(rest.strip())
    if second := rle_header.LINE.search(rest):
        number = body_line + body.count(b"\n") + rest.count(b"\n", 0, second.start())
        pattern.warn(number, "a second pattern starts here, and only the first is read. Give it a file of its own.")


def write(export: Export) -> Iterator[bytes]:
    box = export.box
    generation = f" Gen={export.generation}" if export.generation else ""
    head = [f"#CXRLE Pos={box.x},{box.y}{generation}", *export.comments]
    head.append(f"x = {box.width}, y = {box.height}, rule = {export.rule}\n")
    yield "\n".join(head).encode()
    yield from write_body(export.parts, export.read, export.states > 2)
    if export.appendix:
        yield f"\n{export.appendix.strip()}\n".encode()


def _read_hash_line(text: str, line: int, pattern: Pattern, at_top: bool) -> None:
    if at_top:
        for key, value in re.findall(r"(?i)\b(pos|gen)\s*=\s*((?:,\s*|[^\s,])*)", text):
            if key.lower() == "pos" and (match := re.fullmatch(r"([-+]?[0-9]{1,18}),\s*([-+]?[0-9]{1,18})", value)):
                pattern.position = int(match[1]), int(match[2])
            elif key.lower() == "gen" and (generation := read_generation(value)) is not None:
                pattern.generation = generation
            else:
                raise pattern.error(line, f"{quoted(f'{key}={value}')} is not like Pos=-40,17 or Gen=100.")
    elif re.match(r"#r\s+\S", text) and not pattern.header:  # as in Golly, it counts only above the header
        pattern.set_rule(text[2:].strip(), line)
    else:
        _keep_comment(text, pattern)


def _keep_comment(text: str, pattern: Pattern) -> None:
    # #R and #P are offsets, which Golly ignores, as it does #CXRLE below the top.
    if not re.match(r"#CXRLE|#[RP]\s+-?[0-9]+\s+-?[0-9]+$", text):
        pattern.add_comment(text)
