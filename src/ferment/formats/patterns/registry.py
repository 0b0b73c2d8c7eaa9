"""The one list of pattern formats. Detection, saving and the messages that name formats all follow it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ferment.formats.patterns import apgcode, number_table, picture, plaintext
from ferment.formats.patterns.export import Export
from ferment.formats.patterns.lif import life105, life106
from ferment.formats.patterns.macrocell import reader as macrocell_reader
from ferment.formats.patterns.macrocell import writer as macrocell_writer
from ferment.formats.patterns.mcell import reader as mcell_reader
from ferment.formats.patterns.pattern import Pattern
from ferment.formats.patterns.rle import rle
from ferment.util.paths import format_suffix


@dataclass(frozen=True)
class PatternFormat:
    """A file is recognised by its content, through `magic`, `signature` or `looks_like`, and never by its name."""

    name: str  # as `ferment info` shows it
    read: Callable[[bytes, Pattern], None]  # fills in the pattern, or raises `pattern.error(line, cause)`
    write: Callable[[Export], Iterator[bytes]] | None = None  # yields the file's bytes, a piece at a time
    suffixes: tuple[str, ...] = ()  # of its files. If it has a writer, saving under one of these picks it
    two_states: bool = False  # whether its writer has no room for more, nor for History's marks
    article: str = ""  # that its name needs in a sentence

    magic: re.Pattern[bytes] | None = None  # how a binary format starts. Its reader gets the bytes as they are
    signature: bytes = b""  # a regex for the line, in either case, by which a text format names itself
    # For text with no signature. It is given the start of the file, and the same without comment lines.
    looks_like: Callable[[bytes, bytes], bool] | None = None


RLE = PatternFormat("RLE", rle.read, rle.write, (".rle",))  # also what text is read as if nothing else claims it
LIFE_105 = PatternFormat("Life 1.05", life105.read, signature=rb"#Life[ \t]*1\.05", looks_like=life105.looks_like)
LIFE_106 = PatternFormat(
    "Life 1.06",
    life106.read,
    life106.write,
    (".lif", ".life"),
    two_states=True,
    signature=rb"#Life[ \t]*1\.06",
    looks_like=life106.looks_like,
)

# Each `looks_like` is tried in this order, so the looser tests come later.
FORMATS = (
    RLE,
    PatternFormat("macrocell", macrocell_reader.read, macrocell_writer.write, (".mc",), signature=rb"\[M2\]"),
    PatternFormat("MCell", mcell_reader.read, suffixes=(".mcl",), signature=rb"#MCell|#MCLife"),
    LIFE_106,
    PatternFormat("apgcode", apgcode.read, article="an", looks_like=apgcode.looks_like),
    PatternFormat(
        "table of numbers", number_table.read, suffixes=(".csv",), article="a", looks_like=number_table.looks_like
    ),
    LIFE_105,
    PatternFormat(
        "plaintext",
        plaintext.read,
        plaintext.write,
        plaintext.SUFFIXES,
        two_states=True,
        looks_like=plaintext.looks_like,
    ),
    PatternFormat("picture", picture.read, suffixes=picture.SUFFIXES, article="a", magic=picture.SIGNATURE),
)
WRITABLE = {suffix: each for each in FORMATS if each.write for suffix in each.suffixes}
SUFFIXES = (*(suffix for each in FORMATS for suffix in each.suffixes), ".l")  # for a file dialog. The last is dblife's
OWN_SUFFIXES = {*SUFFIXES} - {*picture.SUFFIXES, ".csv", ".txt"}  # which only patterns have


def format_to_write(path: Path) -> PatternFormat | None:
    """Return the pattern format that a file's name asks for, or None if Ferment writes none under that suffix."""
    return WRITABLE.get(format_suffix(path))


def holds_two_states(path: Path) -> bool:
    """Return whether a file's name asks for a pattern format that has room for only two states."""
    chosen = format_to_write(path)
    return chosen is not None and chosen.two_states
