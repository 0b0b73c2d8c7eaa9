"""Opens a user's picture, within a limit of size."""

import io
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from PIL import Image

from ferment.util.errors import BadInput, warn

SIGNATURE = rb"(?s)\x89PNG|GIF8[79]a|BM....\0\0|II\*\0|MM\0\*|\xff\xd8\xff|P[1-6]\s|RIFF....WEBP"
FORMATS = ("PNG", "GIF", "BMP", "TIFF", "JPEG", "PPM", "WEBP")


@contextmanager
def opened_picture(data: bytes | Image.Image, name: str, max_pixels: int) -> Iterator[Image.Image]:
    """Pillow reads the pixels only when they are asked for, so damage is reported from anywhere within the block."""
    too_large = BadInput(f"{name}: the picture has more than {max_pixels:,} pixels, which is the limit.")
    try:
        with warnings.catch_warnings(action="ignore"), _opened(data) as picture:
            if picture.width * picture.height > max_pixels:
                raise too_large
            is_video = getattr(picture, "is_animated", False) and picture.format != "MPO"  # a phone's photograph
            yield picture
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError, TypeError):  # all of which Pillow raises for a broken file
        raise BadInput(f"{name}: this picture is damaged or cut short. Save or copy it again.") from None
    if is_video:
        warn(f"{name}: only the first of its pictures is read.")


def _opened(data: bytes | Image.Image) -> AbstractContextManager[Image.Image]:
    """A script's own picture is left open."""
    return Image.open(io.BytesIO(data), formats=FORMATS) if isinstance(data, bytes) else nullcontext(data)
