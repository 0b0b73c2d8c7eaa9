"""Scales, which turn an amount into a colour. The shaders and the colour bars use the same tables."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.util.errors import BadInput, quoted, suggest

TABLE_LENGTH = 256  # as in shaders/view/scale.glsl
FADING_FOOT = 1 / 8  # the share of the palette's own ramp that fades into the ground

Colour = tuple[float, float, float]


def rgb(code: str) -> Colour:
    red, green, blue = bytes.fromhex(code)
    return red / 255, green / 255, blue / 255


def as_bytes(colour: Colour) -> tuple[int, ...]:
    return tuple(round(255 * part) for part in colour)


class Scale(NamedTuple):
    label: str
    least: float
    most: float
    colour_map: str = ""  # With none it takes the palette's ramp or, if it spans zero, a diverging one.

    def table(self, inks: Mapping[str, Colour]) -> NDArray[np.float64]:
        """Return rows of red, green, blue and coverage, from `least` to `most`. Each colour is times its coverage."""
        along = np.linspace(0, 1, TABLE_LENGTH)
        if self.colour_map:
            return _table_of(self.colour_map)
        if self.least < 0 < self.most:
            zero = self.least / (self.least - self.most)
            stops = {"far_below": 0, "below": zero / 2, "empty": zero, "above": (1 + zero) / 2, "far_above": 1}
            coverage = np.ones(TABLE_LENGTH)
        else:
            stops = {"low": 0, "middle": 0.5, "high": 1}
            coverage = np.minimum(1, along / FADING_FOOT)
        channels = [np.interp(along, list(stops.values()), [inks[ink][n] for ink in stops]) for n in range(3)]
        return np.column_stack([*channels, np.ones(TABLE_LENGTH)]) * coverage[:, None]

    def colours(self, inks: Mapping[str, Colour]) -> NDArray[np.float64]:
        """Return rows of red, green and blue, as they look on the ground."""
        table = self.table(inks)
        return table[:, :3] + (1 - table[:, 3:]) * inks["empty"]


def find_colour_map(name: str) -> str:
    """Return the full name of a colour map of the cmap library. As in matplotlib, _r after it reverses it."""
    from cmap import Catalog  # which is slow to import

    stem = name.strip().removesuffix("_r")
    try:
        return Catalog().resolve(stem) + name.strip()[len(stem) :]
    except KeyError:
        near = suggest(stem, Catalog().short_keys()) or "Try viridis, magma, turbo or RdBu_r."
        raise BadInput(f"there is no colour map {quoted(name)}. {near}") from None


@lru_cache(32)
def _table_of(name: str) -> NDArray[np.float64]:
    from cmap import Colormap

    colours = np.array(Colormap(name)(np.linspace(0, 1, TABLE_LENGTH)))
    colours[:, :3] *= colours[:, 3:]
    return colours
