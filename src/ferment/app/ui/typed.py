"""Numbers as people type them into the window."""

import re

from ferment.core.document import as_integer
from ferment.geometry.grid import whole
from ferment.util.errors import BadInput, quoted


def number(text: str, name: str, least: int | None = None, most: int | None = None) -> int:
    """Read a whole number such as 1103, 1,103, 1e6 or 2^10. `name` is for the error message."""
    text = text.strip()
    if not text:
        raise BadInput(f"Type a number for {name}.")
    if power := re.fullmatch(r"\+?([0-9]{1,2})\^([0-9]{1,2})", text):
        text = str(int(power[1]) ** int(power[2]))
    if re.fullmatch(r"[-+]?[0-9]{1,3}([, ][0-9]{3})+", text):
        text = re.sub("[, ]", "", text)
    return whole(as_integer(text), name, least, most)


def generation(text: str, now: int) -> int:
    """Read a generation. With a sign, it counts from `now`."""
    return number(text, "the generation") + (now if text.strip().startswith(("+", "-")) else 0)


def cell(text: str) -> tuple[int, int]:
    bare = text.strip(" ()[]")
    parts = re.split(r"\s*[,;]?\s+|;", bare) if re.search(r"[\s;]", bare) else bare.split(",")
    if len(parts) != 2:
        raise BadInput(f"{quoted(text)} is not a cell. Give its x and y, such as 120, -45.")
    return number(parts[0], "x"), number(parts[1], "y")
