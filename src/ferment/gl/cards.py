"""Lists a machine's graphics cards, in a process of its own, since a process may open only one OpenGL context."""

import json
import os
import subprocess
import sys
from contextlib import suppress

from ferment.gl.context import DEVICE_VARIABLE, egl_devices, renderer_name
from ferment.gl.driver import runs_in_software
from ferment.util.errors import FermentError

PATIENCE = 60  # seconds


def list_cards() -> list[dict[str, str]]:
    """Return the environment variables that choose each card. The list is empty if there is only software, or nothing.

    Cards that differ from the first are left out, since drivers round floats differently.
    """
    command = sys.executable, "-P", "-m", __name__
    try:
        # In a session of its own, it does not get the Ctrl-C that is the caller's to handle.
        listing = subprocess.run(
            command, capture_output=True, text=True, check=True, timeout=PATIENCE, start_new_session=True
        )
    except subprocess.SubprocessError:
        advice = f'Run "ferment doctor". On Linux, {DEVICE_VARIABLE}=0 leaves all cards but the first alone.'
        raise FermentError(f"a driver crashed or hung while the graphics cards were listed. {advice}") from None
    return json.loads(listing.stdout.splitlines()[-1])


def _cards_here() -> list[dict[str, str]]:
    if sys.platform == "linux" and not os.environ.get(DEVICE_VARIABLE):
        renderers = {index: opened.info["GL_RENDERER"] for index, opened in egl_devices([])}
        cards = {index: name for index, name in renderers.items() if not runs_in_software(name)}
        if renderers:
            return [{DEVICE_VARIABLE: str(index)} for index, name in cards.items() if name == cards[min(cards)]]
    with suppress(FermentError):  # the workers will say why there is no OpenGL
        return [] if runs_in_software(renderer_name()) else [{}]
    return []


if __name__ == "__main__":
    print(json.dumps(_cards_here()))
