"""The colours of the grid. Models name inks by role, and shaders/view/palette.glsl receives them."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ferment.core.errors import BadInput, quoted, suggest

Colour = tuple[float, float, float]


def rgb(code: str) -> Colour:
    red, green, blue = bytes.fromhex(code)
    return red / 255, green / 255, blue / 255


def _inks(**codes: str) -> dict[str, Colour]:
    return {name: rgb(code) for name, code in codes.items()}


# On a light ground WHITE is drawn in dark ink, as in a print. The kinds differ in brightness in every palette.
THEMES = {
    "dark": _inks(empty="0d1117", outside="05070a", lines="1d2531", bright="ffffff", dim="a3aec3", flash="ffd84a")
    | _inks(strong="ff4438", weak="8c1f2b", neutral="34767f"),
    "light": _inks(empty="fbfaf7", outside="d9dce1", lines="dcdfe4", bright="10151c", dim="3f4b60", flash="f0a800")
    | _inks(strong="d92016", weak="f7b0a6", neutral="3d9ea6"),
}
PALETTES = {
    "mint": {
        "dark": _inks(live="7ff0c8", fading="3d8bff", faded="3a2a6b"),
        "light": _inks(live="0b6b53", fading="4f93e8", faded="d8d0f2"),
    },
    "ember": {
        "dark": _inks(live="ffe29a", fading="ff6a2b", faded="5c1430"),
        "light": _inks(live="7a1f12", fading="f07f2e", faded="fbe3b4"),
    },
    "ink": {
        "dark": _inks(live="f2f4f8", fading="8793a6", faded="2a323f"),
        "light": _inks(live="14181f", fading="7f8a9b", faded="dde1e7"),
    },
    # Orange against blue, after Okabe and Ito, which all common kinds of colour blindness keep apart.
    "colour-safe": {
        "dark": _inks(live="f0e442", fading="56b4e9", faded="123a5c")
        | _inks(strong="e06c00", weak="6b3a10", neutral="1c6ca8", flash="f0e442", dim="b0b7c3"),
        "light": _inks(live="003f66", fading="e69f00", faded="f7e6bd")
        | _inks(strong="b85000", weak="f2c78a", neutral="3f9fdb", flash="d9c400", dim="414855"),
    },
}
SWITCHES = ("glow", "trails", "calm")


@dataclass(frozen=True)
class Look:
    """Every choice about how the grid is drawn."""

    theme: str = "dark"
    palette: str = "mint"
    glow: bool = True
    trails: bool = False
    calm: bool = True  # draw B0 rules relative to their background, so that they do not strobe
    layers: frozenset[str] = frozenset()  # of those that the model offers

    @classmethod
    def parse(cls, text: str, layers: Collection[str]) -> "Look":
        """From words such as "light,ember,trails,no-glow"."""
        words: dict[str, dict[str, Any]] = {name: {"theme": name} for name in THEMES}
        words |= {name: {"palette": name} for name in PALETTES}
        words |= {f"{'no-' * (not on)}{name}": {name: on} for name in SWITCHES for on in (True, False)}
        look = cls()
        for word in text.lower().replace(",", " ").split():
            if word not in (*words, *layers):
                raise BadInput(f"unknown look {quoted(word)}. {suggest(word, (*words, *layers))}")
            look = replace(look, **words.get(word, {"layers": look.layers | {word}}))
        return look

    @cached_property
    def inks(self) -> dict[str, Colour]:
        return THEMES[self.theme] | PALETTES[self.palette][self.theme]

    @cached_property
    def uniforms(self) -> dict[str, object]:
        return {f"ink_{name}": colour for name, colour in self.inks.items()} | {"calm": self.calm}
