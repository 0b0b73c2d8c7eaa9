"""Writes pictures to a file one at a time, so that a long recording does not grow in memory."""

from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path

from PIL import GifImagePlugin, Image, ImageOps, ImageSequence

from ferment.core.errors import BadInput
from ferment.core.files import atomic_path, atomic_write, require_writable
from ferment.core.paths import real_path
from ferment.view.ffmpeg import Encoder, find_ffmpeg

FRAMES_PER_SECOND = 25

AddFrame = Callable[[Image.Image], object]


def is_film(path: Path) -> bool:
    return path.suffix.lower() in (".gif", ".mp4")


def check_recording(path: Path) -> None:
    if path.suffix.lower() not in RECORDERS:
        raise BadInput(f"{path}: the suffix picks the format. Use .gif, .mp4, or .png for the last picture alone.")
    if path.suffix.lower() == ".mp4":
        find_ffmpeg(path)
    require_writable(path)


def recording(path: Path) -> AbstractContextManager[AddFrame]:
    """Yields a function that takes each picture, all of one size. The file appears when the block ends well."""
    check_recording(path)
    return RECORDERS[path.suffix.lower()](path)


def recorded_pictures(path: Path) -> Generator[Image.Image, None, None]:
    """Those of a film that `recording` made."""
    if path.suffix.lower() == ".gif":
        with Image.open(path) as film:
            yield from (picture.convert("RGB") for picture in ImageSequence.Iterator(film))
        return
    import imageio_ffmpeg

    with closing(imageio_ffmpeg.read_frames(str(real_path(path)))) as frames:
        size = next(frames)["size"]
        yield from (Image.frombytes("RGB", size, frame) for frame in frames)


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
    with atomic_path(path) as scratch, ExitStack() as stack:
        encoder: Encoder | None = None

        def add(picture: Image.Image) -> None:
            nonlocal encoder
            even = ImageOps.expand(picture, (0, 0, picture.width % 2, picture.height % 2))  # as H.264 requires
            encoder = encoder or stack.enter_context(closing(Encoder(path, scratch, even.size, FRAMES_PER_SECOND)))
            encoder.add(even.tobytes())

        yield add
        if encoder:
            encoder.finish()


RECORDERS = {".png": _png, ".gif": _gif, ".mp4": _mp4}
