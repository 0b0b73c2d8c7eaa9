"""Refuses work that would not fit in this machine's memory, before it is tried."""

from contextlib import suppress
from pathlib import Path

import psutil

from ferment.util.errors import OutOfRoom


def free_memory() -> int:
    free = int(psutil.virtual_memory().available)
    with suppress(OSError, ValueError):  # a container may be allowed less than the machine has
        limit = int(Path("/sys/fs/cgroup/memory.max").read_text())
        free = min(free, limit - psutil.Process().memory_info().rss)
    return free


def amount(size: float) -> str:
    return f"{size / 2**30:,.1f} GiB" if size >= 2**30 else f"{size / 2**20:,.0f} MiB"


def require_memory(needed: int, what: str, way_out: str) -> None:
    if needed > 1 << 24 and needed > (free := free_memory()):
        raise OutOfRoom(f"{what} needs {amount(needed)} of memory, and {amount(free)} is free.", way_out)
