"""Writes pictures to a file one at a time, so that a long recording does not grow in memory."""

import io
import shutil
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import GifImagePlugin, Image, ImageSequence

from ferment.util.errors import BadInput
from ferment.util.files import atomic_path, atomic_write, require_writable
from ferment.util.locks import scratch_file
from ferment.util.paths import real_path
from ferment.view.ffmpeg import Ffmpeg, encoder, find_ffmpeg, join

DEFAULT_FPS = 25
MAX_FPS = {".gif": 50, ".mp4": 120}  # browsers slow a GIF down if its pictures last under 0.02 s

AddFrame = Callable[[Image.Image], object]


class FirstPart(NamedTuple):
    """A film that `recording` has made, to which another recording adds."""

    path: Path
    pictures: int


def is_video(path: Path) -> bool:
    return path.suffix.lower() in (".gif", ".mp4")


def check_recording(path: Path) -> None:
    if path.suffix.lower() not in RECORDERS:
        raise BadInput(f"{path}: the suffix picks the format. Use .gif, .mp4, or .png for the last picture alone.")
    if path.suffix.lower() == ".mp4":
        find_ffmpeg(path)
    require_writable(path)


def check_fps(path: Path, fps: int) -> None:
    suffix = path.suffix.lower()
    if is_video(path) and not 1 <= fps <= MAX_FPS[suffix]:
        raise BadInput(f"a {suffix} plays at 1 to {MAX_FPS[suffix]} pictures a second, not {fps}.")


def recording(path: Path, fps: int = DEFAULT_FPS, after: FirstPart | None = None) -> AbstractContextManager[AddFrame]:
    """Yields a function that takes each picture, all of one size. The file appears when the block ends well."""
    check_recording(path)
    check_fps(path, fps)
    return RECORDERS[path.suffix.lower()](path, fps, after)


def recorded_pictures(path: Path) -> Generator[Image.Image, None, None]:
    """Yield the pictures of a video that `recording` made."""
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
def _png(path: Path, fps: int, after: FirstPart | None) -> Iterator[AddFrame]:
    latest: list[Image.Image] = []

    def add(picture: Image.Image) -> None:
        latest[:] = [picture]

    yield add
    save_picture(latest[0], path)


@contextmanager
def _gif(path: Path, fps: int, after: FirstPart | None) -> Iterator[AddFrame]:
    """Write a GIF with parts of Pillow's writer, since the whole of it holds every frame and merges equal ones."""
    with atomic_write(path) as file:
        count = after.pictures if after else 0
        if after:
            with after.path.open("rb") as first_part:
                shutil.copyfileobj(first_part, file)
            file.seek(-1, io.SEEK_END)  # over its closing ";"

        def add(picture: Image.Image) -> None:
            nonlocal count
            exact = picture.getcolors(256)
            indexed = picture.quantize(256, Image.Quantize.MAXCOVERAGE if exact else Image.Quantize.FASTOCTREE)
            if not count:
                file.writelines(GifImagePlugin.getheader(indexed, info={"loop": 0, "optimize": False})[0])
            # A GIF counts in hundredths of a second, so at 30 a second its pictures last 3, 4 and 3 of them.
            hundredths = round(100 * (count + 1) / fps) - round(100 * count / fps)
            file.writelines(GifImagePlugin.getdata(indexed, duration=10 * hundredths, include_color_table=True))
            count += 1

        yield add
        file.write(b";")


@contextmanager
def _mp4(path: Path, fps: int, after: FirstPart | None) -> Iterator[AddFrame]:
    with atomic_path(path) as scratch, ExitStack() as stack:
        ffmpeg: Ffmpeg | None = None
        new_part = stack.enter_context(scratch_file(scratch.parent, ".mp4")) if after else scratch

        def add(picture: Image.Image) -> None:
            nonlocal ffmpeg
            # H.264 needs even sides, so an odd one's last pixels are doubled.
            even = np.pad(np.asarray(picture), ((0, picture.height % 2), (0, picture.width % 2), (0, 0)), "edge")
            size = even.shape[1], even.shape[0]
            ffmpeg = ffmpeg or stack.enter_context(closing(encoder(path, new_part, size, fps)))
            ffmpeg.add(even.tobytes())

        yield add
        if ffmpeg:
            ffmpeg.finish()
        if after:
            join(path, scratch, [after.path, new_part])


RECORDERS = {".png": _png, ".gif": _gif, ".mp4": _mp4}
