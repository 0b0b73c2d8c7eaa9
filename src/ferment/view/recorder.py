"""Writes pictures to a file one at a time, so that a long recording does not grow in memory."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from importlib.util import find_spec
from pathlib import Path

from PIL import GifImagePlugin, Image, ImageOps

from ferment.core.errors import BadInput, FermentError, needs_extra
from ferment.core.files import atomic_path, atomic_write, require_writable

FRAMES_PER_SECOND = 25

AddFrame = Callable[[Image.Image], object]


def check_recording(path: Path) -> None:
    if path.suffix.lower() not in RECORDERS:
        raise BadInput(f"{path}: the suffix picks the format. Use .gif, .mp4, or .png for the last picture alone.")
    if path.suffix.lower() == ".mp4" and not find_spec("imageio_ffmpeg"):
        raise needs_extra("video", f"{path}: MP4")
    require_writable(path)


def recording(path: Path) -> AbstractContextManager[AddFrame]:
    """Yields a function that takes each picture, all of one size. The file appears when the block ends well."""
    check_recording(path)
    return RECORDERS[path.suffix.lower()](path)


def save_picture(picture: Image.Image, path: Path) -> None:
    if path.suffix.lower() != ".png":
        raise BadInput(f"{path}: a picture's name must end in .png.")
    with atomic_write(path) as file:
        picture.save(file, "PNG")


@contextmanager
def _png(path: Path) -> Iterator[AddFrame]:
    latest: list[Image.Image] = []

    def add(picture: Image.Image) -> None:
        latest[:] = [picture]

    yield add
    save_picture(latest[0], path)


@contextmanager
def _gif(path: Path) -> Iterator[AddFrame]:
    """Pillow's own writer holds every frame and merges equal ones, so its parts are used instead."""
    with atomic_write(path) as file:
        started = False

        def add(picture: Image.Image) -> None:
            nonlocal started
            exact = picture.getcolors(256)
            indexed = picture.quantize(256, Image.Quantize.MAXCOVERAGE if exact else Image.Quantize.FASTOCTREE)
            if not started:
                file.writelines(GifImagePlugin.getheader(indexed, info={"loop": 0, "optimize": False})[0])
                started = True
            file.writelines(
                GifImagePlugin.getdata(indexed, duration=1000 // FRAMES_PER_SECOND, include_color_table=True)
            )

        yield add
        file.write(b";")


@contextmanager
def _mp4(path: Path) -> Iterator[AddFrame]:
    import imageio_ffmpeg

    with atomic_path(path) as scratch:
        encoder = None

        def add(picture: Image.Image) -> None:
            nonlocal encoder
            even = ImageOps.expand(picture, (0, 0, picture.width % 2, picture.height % 2))  # as H.264 requires
            if encoder is None:
                encoder = imageio_ffmpeg.write_frames(
                    str(scratch),
                    even.size,
                    fps=FRAMES_PER_SECOND,
                    quality=7,
                    macro_block_size=1,
                    ffmpeg_log_level="error",
                )
                encoder.send(None)
            encoder.send(even.tobytes())

        try:
            yield add
        finally:
            if encoder:
                encoder.close()
        if not scratch.exists() or not scratch.stat().st_size:
            raise FermentError(f"{path}: ffmpeg wrote nothing. Record a .gif instead.")


RECORDERS = {".png": _png, ".gif": _gif, ".mp4": _mp4}
