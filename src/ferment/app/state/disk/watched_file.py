"""Notices when another program saves a file."""

from pathlib import Path

from ferment.util.paths import FileStamp, stamp


class WatchedFile:
    """One of a world's files, which may become another file at any time."""

    def __init__(self) -> None:
        self._path: Path | None = None
        self._stamp: FileStamp = None

    def was_saved(self, path: Path | None) -> bool:
        """Return whether a file has changed since the last call. It has not if that call named another file."""
        known, then = self._path, self._stamp
        now = stamp(path) if path else None
        self._path, self._stamp = path, now or then
        return path == known and now not in (None, then)
