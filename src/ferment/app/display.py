"""Whether a window can be opened at all. Kept apart so that asking loads no window library."""

import os
import sys

HEADLESS_ADVICE = 'Without a window, use "ferment run --steps N", which takes the same SOURCE and options.'


def missing_display() -> str | None:
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        return f"there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set. {HEADLESS_ADVICE}"
    return None
