"""Tells the text formats of patterns apart by their content."""

import re
from collections.abc import Callable

from ferment.formats.patterns import apgcode, life105, life106, mcell, number_table, plaintext
from ferment.formats.patterns.macrocell import reader as macrocell
from ferment.formats.patterns.pattern import Pattern
from ferment.formats.patterns.rle import header as rle_header
from ferment.formats.patterns.rle import rle

Reader = Callable[[bytes, Pattern], None]

SIGNATURE = re.compile(rb"(?im)^[ \t]*(?:(?P<macrocell>\[M2\])|(?P<mcell>#MCell)|#Life[ \t]*1\.0(?P<life>[56]))")
CELLS_LINE = re.compile(rb"(?m)^[ \t]*(?:[^#!\s]|#L\s)")


def read(data: bytes, pattern: Pattern) -> None:
    """`data` is tidied, and holds no rule table."""
    head = data.lstrip()[: 1 << 20]
    content = re.sub(rb"(?m)^[ \t]*[#!].*", b"", head).strip()
    if not (signature := _signature(head)):
        _reader_without_signature(head, content)(data, pattern)
        return
    cells = CELLS_LINE.search(data, len(data) - len(data.lstrip()) + signature.end())
    if second := cells and SIGNATURE.search(data, cells.end()):
        pattern.warn_of_second(1 + data.count(b"\n", 0, second.start()))
        pattern.notes = data[second.start() :].decode()
        data = data[: second.start()]
    if signature["macrocell"]:
        macrocell.read(data, pattern)
    elif signature["mcell"]:
        mcell.read(data, pattern)
    elif signature["life"] == b"6" or _starts_with_pair(content):
        life106.read(data, pattern)
    else:
        life105.read(data, pattern)


def _signature(head: bytes) -> re.Match[bytes] | None:
    """Comments may stand above it, but in RLE it is then only a comment itself."""
    found = SIGNATURE.search(head)
    if found and found.start() and (CELLS_LINE.search(head, 0, found.start()) or rle_header.LINE.search(head)):
        return None
    return found


def _starts_with_pair(content: bytes) -> bool:
    return bool(re.match(rb"(?m)" + life106.PAIR, content))


def _reader_without_signature(head: bytes, content: bytes) -> Reader:
    if rle_header.LINE.search(head):
        return rle.read
    if _starts_with_pair(content) and not number_table.only_starts_like_coordinates(content):
        return life106.read
    if apgcode.is_code(content.partition(b"\n")[0].strip().decode(errors="replace")):
        return apgcode.read
    if number_table.is_table(content):
        return number_table.read
    has_row_ends = b"$" in content or content.endswith(b"!")
    is_drawn = re.match(rb"(?m)[.*OoXx \t]+$", content) and not has_row_ends
    if is_drawn and re.search(rb"(?m)^#P", head):
        return life105.read
    is_dblife = re.match(rb"(?m)[0-9.O]*[.O]$", content) and not has_row_ends
    return plaintext.read if is_drawn or is_dblife or re.match(rb"!\s*\S", head) else rle.read
