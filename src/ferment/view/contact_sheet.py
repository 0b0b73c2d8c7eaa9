"""One picture of many worlds, in rows."""

import math
from collections.abc import Callable
from contextlib import closing

from PIL import Image, ImageDraw, ImageFont

from ferment.core.model.colour_maps import as_bytes, rgb
from ferment.geometry.grid import Size
from ferment.gl.shaders import Shaders
from ferment.util.errors import BadInput
from ferment.view.caption import OPACITY, TEXT
from ferment.view.palette import Look
from ferment.view.picture import Canvas, require_drawable

MIN_TILE = 4  # pixels along a world's longer side
MIN_NUMBERED_TILE = 56
NUMBER_HEIGHT = 11


def contact_sheet(
    count: int, shape: Size, size: Size, shaders: Shaders, look: Look, draw: Callable[[int, Canvas], Image.Image]
) -> Image.Image:
    """Lay out `count` worlds of one `shape` in a picture of `size`. `draw` takes a world's index, and draws it."""
    require_drawable(size)
    columns = max(range(1, min(count, size.width) + 1), key=lambda columns: _scale(count, columns, shape, size))
    rows = math.ceil(count / columns)
    scale = _scale(count, columns, shape, size)
    if scale * max(shape) < MIN_TILE:
        raise BadInput(f"a {size} picture has no room for {count:,} worlds. Use a larger size.")
    pitch = Size(*(max(1, int(scale * side)) for side in shape))
    gap = min(6, math.ceil(min(pitch) / 20), min(pitch) - 1) if count > 1 else 0
    tile = Size(pitch.width - gap, pitch.height - gap)
    left, top = (size.width - columns * pitch.width + gap) // 2, (size.height - rows * pitch.height + gap) // 2

    inks = look.inks()
    sheet = Image.new("RGB", size, as_bytes(inks["lines"]))
    pen, font = ImageDraw.Draw(sheet, "RGBA"), ImageFont.load_default(NUMBER_HEIGHT)
    with closing(Canvas(shaders, tile)) as canvas:
        for index in range(count):
            x, y = left + index % columns * pitch.width, top + index // columns * pitch.height
            canvas.reframe()
            sheet.paste(draw(index, canvas), (x, y))
            if min(tile) >= MIN_NUMBERED_TILE:
                corner = x + font.getlength(str(index)) + 6, y + NUMBER_HEIGHT + 3
                pen.rectangle((x, y, *corner), (*as_bytes(inks["empty"]), OPACITY))
                pen.text((x + 3, y + 1), str(index), as_bytes(rgb(TEXT[look.theme])), font)
    return sheet


def _scale(count: int, columns: int, shape: Size, size: Size) -> float:
    """The pixels for each cell, with so many worlds in a row."""
    return min(size.width // columns / shape.width, size.height // math.ceil(count / columns) / shape.height)
