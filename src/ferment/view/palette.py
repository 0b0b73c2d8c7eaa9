"""The colours of the grid. Models name inks by role, and shaders/view/palette.glsl receives them."""

from dataclasses import dataclass
from functools import cached_property

Colour = tuple[float, float, float]


def rgb(code: str) -> Colour:
    red, green, blue = bytes.fromhex(code)
    return red / 255, green / 255, blue / 255


DARK_INKS = {
    "empty": "0d1117",
    "outside": "05070a",
    "lines": "1d2531",
    "live": "7ff0c8",
    "fading": "3d8bff",
    "faded": "3a2a6b",
    "strong": "ff4438",
    "weak": "8c1f2b",
    "bright": "ffffff",
    "dim": "a3aec3",
    "neutral": "34767f",
    "flash": "ffd84a",
}


@dataclass(frozen=True)
class Look:
    """Every choice about how the grid is drawn."""

    calm: bool = True  # draw B0 rules relative to their background, so that they do not strobe
    layers: frozenset[str] = frozenset()  # of those that the model offers

    @cached_property
    def inks(self) -> dict[str, Colour]:
        return {name: rgb(code) for name, code in DARK_INKS.items()}

    @cached_property
    def uniforms(self) -> dict[str, object]:
        return {f"ink_{name}": colour for name, colour in self.inks.items()} | {"calm": self.calm}
