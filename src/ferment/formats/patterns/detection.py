"""Finds a file's format among those of registry.py by its content, and calls its reader."""

import re

from ferment.formats.patterns.lif import life106
from ferment.formats.patterns.pattern import Pattern
from ferment.formats.patterns.registry import FORMATS, LIFE_105, LIFE_106, RLE, PatternFormat
from ferment.formats.patterns.rle import header as rle_header
from ferment.formats.patterns.rle.rle import NoCells
from ferment.util.archive import is_zip
from ferment.util.text import tidy

SIGNED = [each for each in FORMATS if each.signature]
SIGNATURE = re.compile(
    rb"(?im)^[ \t]*(?:%b)" % b"|".join(b"(?P<format%d>%b)" % (n, each.signature) for n, each in enumerate(SIGNED))
)
CELLS_LINE = re.compile(rb"(?m)^[ \t]*(?:[^#!\s]|#L\s)")
FOREIGN_HEAD = 4096


def binary_format(data: bytes) -> PatternFormat | None:
    """Return the format whose magic number the file starts with, if any."""
    return next((each for each in FORMATS if each.magic and each.magic.match(data)), None)


def foreign_kind(data: bytes) -> str:
    """If a file is of a kind that people mistake for a pattern, say what it is and what to do. Else return nothing."""
    if is_zip(data):
        return "this is a zip archive inside another. Unpack it, and open it from there."
    head = tidy(data[:FOREIGN_HEAD], b"(?!)").lstrip()
    if not re.match(rb"(?i)<(!doctype|!--|html|head|body|\?xml|vtkfile|svg)", head):
        return ""
    if b"<VTKFile" in head:
        way_out = "To run its rule here, write it as a model file, as gray-scott is."
        return f"this is a Ready (VTK) file, which Ferment cannot open. {way_out}"
    if re.search(rb"(?i)<(!doctype html|html|head|body)", head):
        return "this is a web page, not a pattern. Save the pattern's own text or file."
    return "this is XML, not a pattern. Save the pattern's own text or file."


def names_its_format(start: bytes) -> bool:
    """Return whether a file begins, after any comments, with a format's signature or an RLE header."""
    head = tidy(start, b"(?!)").lstrip()
    return bool(_signature(head) or rle_header.LINE.match(re.sub(rb"(?m)^[ \t]*#.*", b"", head).lstrip()))


def read_text(data: bytes, pattern: Pattern) -> None:
    """Fill in a pattern from a text file of any format. `data` is tidied, and holds no rule table."""
    head = data.lstrip()[: 1 << 20]
    content = re.sub(rb"(?m)^[ \t]*[#!].*", b"", head).strip()
    if signature := _signature(head):
        data = _without_second_pattern(data, signature, pattern)
        found = next(each for n, each in enumerate(SIGNED) if signature[f"format{n}"])
        if found is LIFE_105 and life106.starts_with_pair(content):  # it has the wrong version
            found = LIFE_106
    elif rle_header.LINE.search(head):
        found = RLE
    else:
        found = next((each for each in FORMATS if each.looks_like and each.looks_like(head, content)), RLE)
    read_as(found, data, pattern)


def read_as(found: PatternFormat, data: bytes, pattern: Pattern) -> None:
    pattern.format = found.name
    try:
        found.read(data, pattern)
    except NoCells as error:
        *names, last = (f"{each.article} {each.name}".strip() for each in FORMATS)
        cause = f"there is no pattern here: this is not {', '.join(names)} or {last}."
        raise pattern.error(error.line, cause) from None


def _signature(head: bytes) -> re.Match[bytes] | None:
    """Find the line by which the file names its format. Comments may stand above it, but in RLE it is then one too."""
    found = SIGNATURE.search(head)
    if found and found.start() and (CELLS_LINE.search(head, 0, found.start()) or rle_header.LINE.search(head)):
        return None
    return found


def _without_second_pattern(data: bytes, signature: re.Match[bytes], pattern: Pattern) -> bytes:
    """Return the file up to any further signature below its cells. The rest becomes the pattern's notes."""
    cells = CELLS_LINE.search(data, len(data) - len(data.lstrip()) + signature.end())
    if not (second := cells and SIGNATURE.search(data, cells.end())):
        return data
    pattern.warn_of_second(1 + data.count(b"\n", 0, second.start()))
    pattern.notes = data[second.start() :].decode()
    return data[: second.start()]
