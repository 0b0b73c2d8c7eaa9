"""Writing users' files so that a failure loses nothing."""

import gzip
import io
import os
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from ferment.util.errors import BadInput, FermentError
from ferment.util.locks import scratch_file
from ferment.util.paths import free_name, real_path

RETRY_PAUSES = (0.05, 0.15, 0.4, 0.8)  # seconds; a virus scanner lets go of a file in less

_saved_beside: dict[Path, Path] = {}  # for each file in use, where its new content went


class FileInUse(FermentError):
    """The file could not be replaced. Its new content is whole, under another name."""

    def __init__(self, target: Path, saved_as: Path) -> None:
        cause = f"{target} cannot be replaced, as another program may have it open."
        super().__init__(f"{cause} It is saved as {saved_as.name}.")
        self.saved_as = saved_as


def make_folder(path: Path) -> None:
    try:
        real_path(path).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"{path}: cannot make this folder: {error.strerror}.") from None


def is_stream(path: Path) -> bool:
    """Whether it is written in place: a device, a pipe, or wherever /dev/stdout leads."""
    try:
        return not stat.S_ISREG(path.stat().st_mode) or _open_descriptor(path) is not None
    except FileNotFoundError:
        return False


def require_writable(path: Path) -> None:
    """Refuse a path that cannot be written, so that a long run fails at its start and not at its end."""
    try:
        if path.is_dir():
            raise BadInput(f"{path}: this is a folder. Name a file in it.")
        if path.exists() and not os.access(path, os.W_OK):
            raise BadInput(f"{path}: no permission to write this file. Choose another name.")
        if is_stream(path):
            return
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}.") from None
    folder = real_path(path).parent
    if not folder.is_dir():
        raise BadInput(f"{path}: the folder {folder} does not exist. Make it first.")
    try:
        # Even an existing file is replaced by a new one. In a forbidden folder on Windows, `tempfile` tries for ever.
        with scratch_file(folder, "") as scratch:
            scratch.touch()
    except OSError as error:
        raise BadInput(f"{path}: cannot write in this folder: {error.strerror}. Choose another place.") from None


@contextmanager
def writing_to(name: object) -> Iterator[None]:
    """Turn the system's complaints into an error that names the file."""
    try:
        yield
    except OSError as error:
        raise FermentError(f"{name}: cannot write: {error.strerror or error}.") from None


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a scratch name to write to. It replaces `path` only if the block ends well."""
    require_writable(path)
    with writing_to(path):
        if is_stream(path):
            yield path
            return
        target = real_path(path)
        with scratch_file(target.parent, path.suffix) as scratch:
            yield scratch
            with scratch.open("rb+") as file:
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, scratch)
            _replace(target, scratch)


@contextmanager
def atomic_write(path: Path, *, text: bool = False) -> Iterator[IO[Any]]:
    """Yield an open file that replaces `path` only if the block ends well. It is gzipped if the name ends in .gz."""
    with atomic_path(path) as scratch, ExitStack() as stack:
        descriptor = _open_descriptor(path)  # opening it anew would start it afresh
        file: Any = stack.enter_context(open(scratch if descriptor is None else os.dup(descriptor), "wb"))  # noqa: PTH123
        if path.suffix.lower() == ".gz":
            file = stack.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0))
        if text:
            file = stack.enter_context(io.TextIOWrapper(file, "utf-8", newline=""))
        yield file


def _open_descriptor(path: Path) -> int | None:
    """Return any descriptor that the shell has opened on this file for us, as with >> log.txt."""
    numbered = path.parent.name == "fd" and path.name.isdecimal()
    for descriptor in (int(path.name),) if numbered else (1, 2):
        with suppress(OSError, OverflowError):
            ours = os.fstat(descriptor)
            if ours.st_ino and os.path.samestat(ours, path.stat()):  # Windows gives its consoles no inode
                return descriptor
    return None


def _replace(target: Path, scratch: Path) -> None:
    """Rename `scratch` to `target`. Windows refuses if another program has that open, so retry, then save beside it."""
    pauses = () if target in _saved_beside else RETRY_PAUSES
    for pause in (0, *pauses):
        time.sleep(pause)
        with suppress(PermissionError):
            scratch.replace(target)
            _saved_beside.pop(target, None)
            return
    beside = _saved_beside.setdefault(target, free_name(target))
    scratch.replace(beside)
    raise FileInUse(target, beside)
