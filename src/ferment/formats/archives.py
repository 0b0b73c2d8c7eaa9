"""Finds the pattern in a zip archive, as Golly and the Rule Table Repository hand them out with their rules."""

import re
from pathlib import Path
from typing import NamedTuple

from ferment.formats.patterns import detection
from ferment.formats.patterns.registry import OWN_SUFFIXES
from ferment.models.life.rules.tables.finding import names_a_file
from ferment.util.archive import Archive, ArchivedFile, archived_at, is_zip
from ferment.util.errors import BadInput, counted
from ferment.util.paths import format_suffix, is_plain_file
from ferment.util.text import MAX_FILE_BYTES, read_file

SCRIPT_SUFFIXES = (".lua", ".py", ".pl")
SUFFIXES_TO_INSPECT = ("", ".txt")  # under which a file may be a pattern as well as a remark
INSPECTED_BYTES = 1 << 13
MAX_LISTED = 40


class Opened(NamedTuple):
    """A file's bytes. If it came out of an archive, its path leads into that."""

    path: Path
    data: bytes
    archived: ArchivedFile | None = None

    @property
    def folder(self) -> Path:
        return (self.archived.archive.path if self.archived else self.path).parent


class SeveralChoices(BadInput):
    """An archive holds more than one file that could be opened, and the user has named none."""

    def __init__(self, path: Path, names: list[str]) -> None:
        listed = [f'\n  "{path / name}"' for name in names[:MAX_LISTED]]
        more = '\n"ferment info" lists them all.' if len(names) > MAX_LISTED else ""
        kind = "rule table" if names_a_file(names[0]) else "pattern"
        super().__init__(f"{path} holds {counted(len(names), kind)}. Name one of them:{''.join(listed)}{more}")
        self.path = path
        self.names = names


def open_file(path: Path, max_bytes: int = MAX_FILE_BYTES) -> Opened:
    """Read a file, or the one in an archive that a path leads to, or an archive's only pattern."""
    if archived := archived_at(path, max_bytes):
        return _opened(archived, max_bytes)
    return unpacked(path, read_file(path, max_bytes), max_bytes)


def unpacked(path: Path, data: bytes, max_bytes: int = MAX_FILE_BYTES) -> Opened:
    """Return the only pattern of an archive. Any other file is returned as it is."""
    if not is_zip(data) or format_suffix(path) == ".npz":
        return Opened(path, data)
    archive = Archive(path, data)
    names = _patterns_in(archive) or list(filter(names_a_file, archive.names))
    if not names:
        has_scripts = any(format_suffix(Path(name)) in SCRIPT_SUFFIXES for name in archive.names)
        advice = " Ferment does not run Golly's scripts." if has_scripts else ""
        raise BadInput(f"{path}: this zip archive holds no pattern and no rule table.{advice}")
    if len(names) > 1 and not is_plain_file(path):
        raise BadInput(f"{path}: this zip archive holds several patterns. Save it as a file, and open that.")
    if len(names) > 1:
        raise SeveralChoices(path, names)
    return _opened(ArchivedFile(archive, names[0]), max_bytes)


def _opened(file: ArchivedFile, max_bytes: int) -> Opened:
    return Opened(file.archive.path / file.name, file.read(max_bytes), file)


def _patterns_in(archive: Archive) -> list[str]:
    """Pictures and tables of numbers are left out, since in an archive they are mostly icons and data."""

    def is_pattern(name: str) -> bool:
        suffix = format_suffix(Path(name))
        if suffix in SUFFIXES_TO_INSPECT and not re.search("(?i)read.?me", Path(name).name):
            return detection.names_its_format(archive.start_of(name, INSPECTED_BYTES))
        return suffix in OWN_SUFFIXES

    return list(filter(is_pattern, archive.names))
