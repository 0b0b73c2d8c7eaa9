"""Pictures, with a cell for each pixel. As in Golly, all that is not white is alive."""

import io
import re
import warnings

import numpy as np
from PIL import Image

from ferment.formats.patterns.pattern import Pattern
from ferment.geometry.grid import Box, Size
from ferment.util.errors import BadInput, warn

SIGNATURE = re.compile(rb"(?s)\x89PNG|GIF8[79]a|BM....\0\0|II\*\0|MM\0\*|\xff\xd8\xff|P[1-6]\s")
FORMATS = ("PNG", "GIF", "BMP", "TIFF", "JPEG", "PPM")
SUFFIXES = (".png", ".gif", ".bmp", ".tif", ".tiff", ".pbm")
MAX_PIXELS = 1 << 26
WHITE = 255


def read(data: bytes, pattern: Pattern) -> None:
    too_large = BadInput(f"{pattern.name}: the picture has more than {MAX_PIXELS:,} pixels, which is the limit.")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=FORMATS) as opened:
            if Size(*opened.size).area > MAX_PIXELS:
                raise too_large
            is_video = getattr(opened, "is_animated", False)
            is_lossy = opened.format == "JPEG"
            picture = Image.alpha_composite(Image.new("RGBA", opened.size, "white"), opened.convert("RGBA"))
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError, TypeError):  # all of which Pillow raises for a broken file
        raise BadInput(f"{pattern.name}: this picture is damaged or cut short. Save or copy it again.") from None
    if is_video:
        warn(f"{pattern.name}: only the first of its pictures is read.")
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
