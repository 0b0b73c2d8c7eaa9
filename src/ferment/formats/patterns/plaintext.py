"""Plaintext (.cells): "!" comments over rows of "." and "O"."""

import re
from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from ferment.formats.patterns import dblife
from ferment.formats.patterns.export import Export, Unfit
from ferment.formats.patterns.pattern import MAX_COMMENTS, Pattern, read_generation
from ferment.formats.patterns.rle.notes import as_notes, is_note
from ferment.formats.patterns.rows import has_row_ends, looks_drawn, read_rows
from ferment.formats.patterns.rule_lookup import offer_rule, set_rule
from ferment.geometry.grid import Box
from ferment.util.text import lines

SUFFIXES = (".cells", ".txt")
SETTINGS = ("rule", "position", "generation")
MAX_PLACES = 1 << 32
TAGS = {"name": "#N", "author": "#O"}
COMMENT_LINE = re.compile(rb"(?m)^([ \t]*!.*\n?)")


def looks_like(head: bytes, content: bytes) -> bool:
    is_dblife = re.match(rb"(?m)[0-9.O]*[.O]$", content) and not has_row_ends(content)
    return bool(looks_drawn(content) or is_dblife or re.match(rb"!\s*\S", head))


def read(data: bytes, pattern: Pattern) -> None:
    head = []
    rows = b""
    first_row = 1
    for number, offset, line in lines(data):
        if not line.startswith((b"!", b"#")):
            rows = data[offset:]
            first_row = number
            break
        head.append((number, line.decode()))
        pattern.limit_comments(len(head) - len(SETTINGS))
    # Rows, a comment, rows, and so on.
    blocks = COMMENT_LINE.split(rows, MAX_COMMENTS + len(SETTINGS) + 1) if b"!" in rows else [rows]
    pattern.limit_comments(len(head) + len(blocks) // 2 - len(SETTINGS))
    starts = list(accumulate((block.count(b"\n") for block in blocks), initial=first_row))
    below = [(number, line.decode().strip()) for number, line in zip(starts[1::2], blocks[1::2], strict=False)]
    _read_comments(head, below, pattern)
    if dblife.has_counts(b"".join(blocks[::2])):
        dblife.read_rows(rows, pattern, first_row)
        return
    is_spaced = any(b"." in block for block in blocks[::2])
    for comments_above, (number, block) in enumerate(zip(starts[::2], blocks[::2], strict=True)):
        cells = block.replace(b" ", b"") if is_spaced else block
        read_rows(cells, pattern, number, top=number - first_row - comments_above)


def _read_comments(head: list[tuple[int, str]], below: list[tuple[int, str]], pattern: Pattern) -> None:
    """The format has no place for a rule, position or generation, so Ferment ends the comments with them.

    One that stands below the first row counts if there is none above.
    """
    last = {_split(text)[0]: number for number, text in [*below, *head]}
    for number, text in [*head, *below]:
        key, value = _split(text)
        is_setting = last[key] == number and _read_setting(key, value, number, pattern)
        if is_setting or ("rule" not in last and offer_rule(pattern, text, number)):
            continue
        if key in SETTINGS and number > last[key]:
            pattern.warn(number, f"the {key} is already given on line {last[key]}, so this is kept only as a comment.")
        if comment := _comment(text):
            pattern.add_comment(comment)


def _split(line: str) -> tuple[str, str]:
    key, _, value = line[1:].partition(":")
    return key.strip().lower(), value.strip()


def _read_setting(key: str, value: str, number: int, pattern: Pattern) -> bool:
    if key == "rule" and value:
        set_rule(pattern, value, number)
    elif key == "position" and (match := re.fullmatch(r"(-?[0-9]{1,18}), *(-?[0-9]{1,18})", value)):
        pattern.position = int(match[1]), int(match[2])
    elif key == "generation" and (generation := read_generation(value)) is not None:
        pattern.generation = generation
    else:
        return False
    return True


def _comment(line: str) -> str:
    key, value = _split(line)
    if re.match(r"!#[CNO]( |$)", line):
        return line[1:]
    if key in TAGS and value:
        return f"{TAGS[key]} {value}"
    if not line[1:].strip():
        return ""
    return line if line[0] == "#" else f"#C {line[1:].strip()}"


def _comment_line(comment: str) -> str:
    """Return a comment in plaintext's usual spelling, or in RLE's if that would read back as something else."""
    names = {tag: f"{key.capitalize()}: " for key, tag in TAGS.items()}
    usual = "!" + names.get(comment[:2], "") + comment[3:]
    is_plain = _comment(usual) == comment and _split(usual)[0] not in SETTINGS and not is_note(usual[1:])
    return usual if is_plain else f"!{comment}"


def require_small(box: Box) -> None:
    if box.size.area > MAX_PLACES:
        raise Unfit(f"plaintext spells out every place, and {box.size} is over its limit of 2^32. Use .rle.")


def write(export: Export) -> Iterator[bytes]:
    require_small(export.box)
    head = [*map(_comment_line, export.comments), *(f"!{line}" for line in as_notes(export.appendix))]
    head += [f"!Rule: {export.rule}", f"!Position: {export.box.x},{export.box.y}", f"!Generation: {export.generation}"]
    yield "".join(f"{line}\n" for line in head).encode()
    for band in map(export.read, Box(0, 0, *export.box.size).bands()):
        if band.max() > 1:
            raise Unfit(f"plaintext holds two states, and this world has cells in state {band.max()}. Use .rle.")
        rows = np.where(band, np.uint8(ord("O")), np.uint8(ord(".")))
        yield np.pad(rows, ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes()
