"""Zip archives, read in memory. A file inside one is named as if the archive were a folder: `loops.zip/start.rle`."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from ferment.util.errors import BadInput, printable, quoted, suggest
from ferment.util.memory import amount
from ferment.util.paths import is_plain_file
from ferment.util.text import MAX_FILE_BYTES, read_file, read_stream

MAX_FILES = 100_000
ENTRY_SIGNATURE = b"PK\1\2"
# Python unpacks the other methods with no limit on their size, and Golly reads none of them.
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
ENCRYPTED = 1  # a bit of an entry's flags


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\3\4", b"PK\5\6"))


def archive_around(path: Path) -> Path | None:
    """Return the archive that a path leads into, or None if it leads into none."""
    return next((parent for parent in path.parents if is_plain_file(parent) and _is_archive(parent)), None)


def _is_archive(path: Path) -> bool:
    return path.suffix.lower() == ".zip" or zipfile.is_zipfile(path)  # the name counts too, as it may be damaged


def archived_at(path: Path, max_bytes: int = MAX_FILE_BYTES) -> "ArchivedFile | None":
    """Read the archive that a path leads into, and return that file of it. None if it leads into no archive."""
    if not (outer := archive_around(path)):
        return None
    return ArchivedFile(Archive(outer, read_file(outer, max_bytes)), path.relative_to(outer).as_posix())


def on_disk(path: Path) -> Path:
    """Return a path as it is or, if it leads into an archive, the path of that archive."""
    return archive_around(path) or path


class Archive:
    def __init__(self, path: Path, data: bytes) -> None:
        self.path = path
        self._data = data
        if data.count(ENTRY_SIGNATURE) > MAX_FILES:
            raise BadInput(
                f"{path}: the archive passes the limit of {MAX_FILES:,} files. Unpack the one that you need."
            )
        with self._blaming(path):
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        named = {
            _plain_name(entry.filename): entry for entry in self._zip.infolist() if entry.filename[-1:] not in "/\\"
        }
        # macOS adds a hidden file for each real one.
        self._entries = {name: named[name] for name in sorted(named) if not re.search(r"(^|/)(\.|$|__MACOSX/)", name)}

    def __reduce__(self) -> tuple[Any, ...]:
        return Archive, (self.path, self._data)

    @property
    def names(self) -> list[str]:
        return list(self._entries)

    def read(self, name: str, max_bytes: int = MAX_FILE_BYTES) -> bytes:
        """Return a file's bytes, unpacked again if it is gzip. More than `max_bytes` are refused."""
        if self._entry(name).file_size > max_bytes:
            raise BadInput(f"{self.path / name}: the file is larger than the limit of {amount(max_bytes)}.")
        with self._opened(name) as file:
            return read_stream(io.BufferedReader(file), self.path / name, max_bytes)

    def start_of(self, name: str, length: int) -> bytes:
        with self._opened(name) as file:
            return bytes(file.read(length))

    def _entry(self, name: str) -> zipfile.ZipInfo:
        if name not in self._entries:
            raise BadInput(f"{self.path} holds no file {quoted(name)}. {suggest(name, self._entries)}".rstrip())
        return self._entries[name]

    @contextmanager
    def _opened(self, name: str) -> Iterator[Any]:
        entry = self._entry(name)
        if entry.flag_bits & ENCRYPTED or entry.compress_type not in METHODS:
            cause = "needs a password" if entry.flag_bits & ENCRYPTED else "is packed by another method than Deflate"
            raise BadInput(f"{self.path / name}: it {cause}. Unpack the archive, and open the file.")
        with self._blaming(self.path / name), self._zip.open(entry) as file:
            yield file

    @staticmethod
    @contextmanager
    def _blaming(path: Path) -> Iterator[None]:
        try:
            yield
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OSError, OverflowError):
            raise BadInput(f"{path}: the zip archive is damaged or cut short. Download or copy it again.") from None


class ArchivedFile(NamedTuple):
    archive: Archive
    name: str

    def read(self, max_bytes: int) -> bytes:
        return self.archive.read(self.name, max_bytes)

    def distance_to(self, other: str) -> tuple[int, int]:
        """How many folders lead up from this file, and then down, to another in its archive."""
        ours, theirs = self.name.split("/")[:-1], other.split("/")[:-1]
        shared = sum(ours[:depth] == theirs[:depth] for depth in range(1, len(ours) + 1))
        return len(ours) - shared, len(theirs) - shared


def _plain_name(name: str) -> str:
    """With forward slashes, and no part that would lead out of the archive."""
    return printable("/".join(part for part in re.split(r"[/\\]", name) if part not in ("", ".", "..")))
