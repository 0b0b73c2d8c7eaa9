"""Pictures, with a cell for each pixel. As in Golly, all that is not white is alive."""

import re

import numpy as np
from PIL import Image

from ferment.formats.patterns.pattern import Pattern
from ferment.geometry.grid import Box, Size
from ferment.util import pictures
from ferment.util.errors import warn

SIGNATURE = re.compile(pictures.SIGNATURE)
SUFFIXES = (".png", ".gif", ".bmp", ".tif", ".tiff", ".pbm")
MAX_PIXELS = 1 << 26
WHITE = 255


def read(data: bytes, pattern: Pattern) -> None:
    with pictures.opened_picture(data, pattern.name, MAX_PIXELS) as opened:
        is_lossy = opened.format in ("JPEG", "MPO", "WEBP")
        picture = Image.alpha_composite(Image.new("RGBA", opened.size, "white"), opened.convert("RGBA"))
    if is_lossy:  # its white is speckled beside every cell
        picture = picture.point(lambda level: WHITE * (level > WHITE // 2))
    elif picture.getcolors(2) is None:
        warn(f"{pattern.name}: this picture has more than two colours. Every pixel that is not pure white is alive.")
    ground = _ground(picture)
    pattern.header = Size(*picture.size)
    for band in Box(0, 0, *picture.size).bands():
        pixels = np.asarray(picture.crop((0, band.y, band.width, band.bottom)))
        pattern.add_cells((pixels != ground).any(axis=2).astype(np.uint8), top=band.y)


def _ground(picture: Image.Image) -> tuple[int, ...]:
    """The colour of dead cells: white, or of just two colours the lighter."""
    colours = [colour for _, colour in picture.getcolors(2) or [] if isinstance(colour, tuple)]
    return max(colours, key=sum) if len(colours) == 2 else (WHITE,) * 4
