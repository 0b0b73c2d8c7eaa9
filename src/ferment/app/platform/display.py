"""Whether a window can be opened at all. Kept apart so that asking loads no window library."""

import os
import sys

HEADLESS_ADVICE = 'Without a window, use "ferment run --steps N", which takes the same SOURCE and options.'


def missing_display() -> str | None:
    if sys.platform != "linux" or os.environ.get("DISPLAY"):
        return None
    if os.environ.get("WAYLAND_DISPLAY"):
        cause = "on Wayland the window needs XWayland, and DISPLAY is not set. Install or enable XWayland."
    else:
        cause = "there is no display: DISPLAY is not set."
    return f"{cause} {HEADLESS_ADVICE}"
