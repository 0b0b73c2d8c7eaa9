"""Keeps running commands out of each other's files, and clears up after killed ones.

Locks and scratch files are named .ferment-KEY.SUFFIX, and belong to whoever holds .ferment-KEY.lock.
The system lets go of a lock when its process dies.
"""

import os
import re
import secrets
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import locket

from ferment.util.errors import BadInput
from ferment.util.paths import real_path

OWN_NAME = re.compile(r"\.ferment-([0-9a-f]{8})(\.[^.]*)?")

_cleared: set[Path] = set()


@contextmanager
def claim(
    path: Path, refusal: str = "another Ferment is writing this file. Wait for it, or name another."
) -> Iterator[None]:
    """Be the one command that writes `path`, until the block ends."""
    target = real_path(path)
    _remove_leftovers(target.parent)
    key = f"{zlib.crc32(os.fsencode(os.path.normcase(target.name))):08x}"
    with ExitStack() as stack:
        try:
            stack.enter_context(_holding(target.parent, key))
        except locket.LockError:
            raise BadInput(f"{path}: {refusal}") from None
        except OSError:
            pass  # some network disks have no locks
        yield


@contextmanager
def scratch_file(folder: Path, suffix: str) -> Iterator[Path]:
    """Yield a hidden name to write under. Whatever has that name when the block ends is removed."""
    if folder not in _cleared:  # once, as a script may save a million files there
        _remove_leftovers(folder)
    key = secrets.token_hex(4)
    scratch = folder / f".ferment-{key}{suffix}"
    with ExitStack() as stack:
        with suppress(OSError, locket.LockError):
            stack.enter_context(_holding(folder, key))
        stack.callback(_remove, scratch)
        yield scratch


def _remove_leftovers(folder: Path) -> None:
    _cleared.add(folder)
    with suppress(OSError):
        for path in list(folder.glob(".ferment-*")):
            if match := OWN_NAME.fullmatch(path.name):
                with suppress(locket.LockError), _holding(folder, match[1]):
                    _remove(path)


@contextmanager
def _holding(folder: Path, key: str) -> Iterator[None]:
    path = folder / f".ferment-{key}.lock"
    lock = locket.lock_file(path, timeout=0)
    try:
        lock.acquire()
    except OSError:
        _remove(path)
        raise
    try:
        yield
    finally:
        # Removed while it is held, or it might be someone else's by then. Windows removes only closed files.
        removed = _remove(path)
        lock.release()
        if not removed:
            _remove(path)


def _remove(path: Path) -> bool:
    try:
        path.unlink(missing_ok=True)
    except OSError:
        return False
    return True
