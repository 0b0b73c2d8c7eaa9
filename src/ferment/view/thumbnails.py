"""Small pictures of patterns, drawn on the processor: for the library, the census and the Open dialog."""

from typing import Any

import numpy as np
from PIL import Image

from ferment.core.model.base import Model
from ferment.formats.patterns.pattern import Pattern
from ferment.geometry.grid import Cells
from ferment.view.palette import Look

MAX_POPULATION = 1 << 20
MAX_PAGES = 1 << 10


def can_draw_quickly(pattern: Pattern) -> bool:
    return 0 < pattern.population <= MAX_POPULATION and pattern.least_pages <= MAX_PAGES


def pattern_picture(pattern: Pattern, look: Look, side: int) -> np.ndarray:
    """Return a pattern as RGBA pixels [side, side, 4]. A large one is reduced so that no live cell vanishes."""
    box = pattern.box
    stride = -(-max(box.size) // (2 * side))
    cells = np.zeros((-(-box.height // stride), -(-box.width // stride)), np.uint8)
    for left, top, block in pattern.blocks():
        y, x = np.nonzero(block)
        cells[(y + (top - box.y)) // stride, (x + (left - box.x)) // stride] = block[y, x]
    return picture_of(cells, pattern.model, pattern.parameters, look, side)


def picture_of(cells: Cells, model: Model[Any], parameters: Any, look: Look, side: int) -> np.ndarray:
    """Return cells as RGBA pixels [side, side, 4]. The GPU would have to compile shaders for every family of rule."""
    colours = look.inks(model, parameters)
    inks = (255 * np.array([colours[name] for name in model.appearance.state_inks_under(parameters)])).astype(np.uint8)
    picture = Image.fromarray(inks[np.minimum(cells, len(inks) - 1)])
    if look.hexagons and model.appearance.is_hexagonal(parameters):
        picture = _staggered(picture, tuple(inks[0]))
    if zoom := min((side - 6) // max(picture.size), side // 8):
        picture = picture.resize((picture.width * zoom, picture.height * zoom), Image.Resampling.NEAREST)
    else:
        size = tuple(max(1, round(length * (side - 4) / max(picture.size))) for length in picture.size)
        picture = picture.resize((size[0], size[1]), Image.Resampling.BOX)
    tile = Image.new("RGBA", (side, side), tuple(inks[0]))
    tile.paste(picture, ((side - picture.width) // 2, (side - picture.height) // 2))
    return np.asarray(tile)


def _staggered(picture: Image.Image, ground: tuple[int, ...]) -> Image.Image:
    """Return a picture at twice the size, with each row half a cell to the left of the one above."""
    doubled = picture.resize((2 * picture.width, 2 * picture.height), Image.Resampling.NEAREST)
    rows = Image.new("RGB", (doubled.width + picture.height, doubled.height), ground)
    for y in range(picture.height):
        rows.paste(doubled.crop((0, 2 * y, doubled.width, 2 * y + 2)), (picture.height - y, 2 * y))
    return rows
