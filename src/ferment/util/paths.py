"""Users' paths on their way in, and Ferment's own data."""

import os
from pathlib import Path
from typing import Any

from ferment.util.errors import BadInput, quoted

FileStamp = tuple[int, int, int] | None


def data_folder(name: str) -> Path:
    """Return `shaders` or `config`: inside the package when installed, else at the top of the checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / name if (package / name).is_dir() else package.parents[1] / name


def as_path(value: Any) -> Path:
    """Check a path that a user gave, and expand its ~. Every such path comes through here."""
    try:
        encoded = os.fsencode(value)
    except (TypeError, UnicodeError):
        encoded = b""
    if not encoded or b"\0" in encoded:
        raise BadInput(f"{quoted(value)} is not a file name.")
    return Path(os.path.expanduser(os.fsdecode(encoded)))  # noqa: PTH111 (Path.expanduser raises on unknown users)


def real_path(path: Path) -> Path:
    """Return a path as absolute and with links followed, so that two names of one file compare equal."""
    try:
        return Path(os.path.realpath(path))
    except FileNotFoundError:
        raise BadInput(f"{path}: the working folder has been deleted. Change to one that exists.") from None


def relative_path(path: Path, folder: Path) -> str:
    """Return how a file in some folder names a path, with the slashes that every system takes."""
    try:
        return Path(os.path.relpath(real_path(path), real_path(folder))).as_posix()
    except ValueError:  # on another drive
        return str(real_path(path))


def is_file(path: Path) -> bool:
    """Whether something other than a folder is there. Pipes and devices count."""
    try:
        return path.exists() and not path.is_dir()
    except OSError:
        return False


def is_plain_file(path: Path) -> bool:
    """Whether it is a regular file, which unlike a pipe can be read more than once."""
    return os.path.isfile(path)  # noqa: PTH113 (Path.is_file raises if the folder cannot be read)


def format_suffix(path: Path) -> str:
    """The suffix that names a file's format: ".rle" for Gun.RLE.gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def labelled(path: Path, label: object) -> Path:
    """run.csv.gz with the label 2 is run-2.csv.gz."""
    stem = Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem
    return path.with_name(f"{stem}-{label}{path.name.removeprefix(stem)}")


def free_name(path: Path) -> Path:
    """Return `path` if nothing has that name, or else the first free one with a number, such as run-2.csv."""
    name = path
    number = 2
    while os.path.lexists(name):
        name = labelled(path, number)
        number += 1
    return name


def stamp(path: Path | str) -> FileStamp:
    """Return a value that changes whenever the file is saved. The inode catches editors that save by renaming."""
    try:
        status = os.stat(path)  # noqa: PTH116 (making a Path would take longer than the call)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
