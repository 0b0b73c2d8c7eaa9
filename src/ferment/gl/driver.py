"""What a renderer's name says about it. OpenGL has no call that tells."""

import re

SOFTWARE = re.compile(r"llvmpipe|softpipe|swiftshader|software|microsoft basic render|gdi generic", re.IGNORECASE)
INTEGRATED = re.compile(
    r"""
      intel (?! .* \barc\b (\(tm\))? \s+ (pro\s+)? [ab]\d )       # all but the Arc A and B cards
    | \bapple\b | mali | adreno | powervr | tegra | videocore | \bv3d\b | \bgb10\b
    | radeon (\(tm\))? \s+ ( (r\d\s+)? graphics | (rx\s+)? vega \s+ \d\d? \s+ graphics | \d{3}m\b | 8\d{3}s\b )
    | raven | renoir | rembrandt | vangogh | phoenix              # AMD's, as Mesa names them
    """,
    re.IGNORECASE | re.VERBOSE,
)


def runs_in_software(renderer: str) -> bool:
    return bool(SOFTWARE.search(renderer))


def uses_host_memory(renderer: str) -> bool:
    """Whether its textures come out of the machine's own memory."""
    return runs_in_software(renderer) or bool(INTEGRATED.search(renderer))


def draws_nothing(renderer: str) -> bool:
    """Whether it is Mesa's driver for GALLIUM_NOOP=true, which shows what the host alone costs."""
    return renderer == "NOOP"
