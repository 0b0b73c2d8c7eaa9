"""Finding Ferment's own data, and writing users' files so that a failure loses nothing."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from ferment.core.errors import BadInput, FermentError, quoted

Stamp = tuple[int, int, int] | None


def data_folder(name: str) -> Path:
    """`shaders` or `config`: inside the package when installed, else at the top of the checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / name if (package / name).is_dir() else package.parents[1] / name


def as_path(value: Any) -> Path:
    if not isinstance(value, str | os.PathLike) or not str(value) or "\0" in str(value):
        raise BadInput(f"{quoted(value)} is not a file name.")
    return Path(os.path.expanduser(value))  # noqa: PTH111 (Path.expanduser raises on unknown users)


def stamp(path: Path) -> Stamp:
    """Changes whenever the file is saved. The inode catches editors that save by renaming."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"{path}: cannot make this folder: {error.strerror}.") from None


def require_writable(path: Path) -> None:
    """Fail before a long run rather than after it."""
    try:
        if path.is_dir():
            raise BadInput(f"{path}: this is a folder. Name a file in it.")
        if not path.parent.is_dir():
            raise BadInput(f"{path}: the folder {path.parent} does not exist. Make it first.")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise BadInput(f"{path}: no permission to write here. Choose another place.")
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}.") from None


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a scratch name to write to. It replaces `path` only if the block ends well."""
    require_writable(path)
    is_device = path.exists() and not path.is_file()  # such as /dev/stdout, which must not be replaced
    target = path.resolve()
    scratch = target.with_name(f".ferment-{secrets.token_hex(4)}{path.suffix}")
    try:
        yield path if is_device else scratch
        if not is_device:
            with scratch.open("rb+") as file:
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, scratch)
            scratch.replace(target)
    except OSError as error:
        raise FermentError(f"{path}: cannot write: {error.strerror or error}.") from None
    finally:
        if not is_device:
            scratch.unlink(missing_ok=True)


@contextmanager
def atomic_write(path: Path, *, text: bool = False) -> Iterator[IO[Any]]:
    options: dict[str, Any] = {"encoding": "utf-8", "newline": ""} if text else {}
    with atomic_path(path) as scratch, scratch.open("w" if text else "wb", **options) as file:
        yield file
