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
from ferment.view.ffmpeg import Ffmpeg, Quality, encoder, find_ffmpeg, for_film, for_page, join
from ferment.view.video_settings import DEFAULT_FPS
from ferment.view.web.facts import Json
from ferment.view.web.page import film_of_page, write_page

MAX_FPS = {".gif": 50, ".mp4": 120, ".html": 120}  # browsers slow a GIF down if its pictures last under 0.02 s
RECORDED = (*MAX_FPS, ".png")  # the suffixes that a recording may have

AddFrame = Callable[[Image.Image], object]


class FirstPart(NamedTuple):
    """A film that `recording` has made, to which another recording adds."""

    path: Path
    pictures: int


def is_video(path: Path) -> bool:
    return path.suffix.lower() in MAX_FPS


def is_page(path: Path) -> bool:
    return path.suffix.lower() == ".html"


def require_video(path: Path) -> None:
    if not is_video(path):
        raise BadInput(f"{path}: a recording's name must end in .gif, .mp4 or .html.")


def check_recording(path: Path) -> None:
    if path.suffix.lower() not in RECORDED:
        formats = ".gif, .mp4, .html for a page, or .png for the last picture alone"
        raise BadInput(f"{path}: the suffix picks the format. Use {formats}.")
    if path.suffix.lower() in (".mp4", ".html"):
        find_ffmpeg(path)
    require_writable(path)


def check_fps(path: Path, fps: int) -> None:
    suffix = path.suffix.lower()
    if is_video(path) and not 1 <= fps <= MAX_FPS[suffix]:
        raise BadInput(f"a {suffix} plays at 1 to {MAX_FPS[suffix]} pictures a second, not {fps}.")


def recording(
    path: Path, fps: int = DEFAULT_FPS, after: FirstPart | None = None, entries: list[Json] | None = None
) -> AbstractContextManager[AddFrame]:
    """Yields a function that takes each picture, all of one size. The file appears when the block ends well.

    For a page, `entries` must by then be a run's log of all the pictures.
    """
    check_recording(path)
    check_fps(path, fps)
    if is_page(path):
        assert entries is not None
        return _page(path, fps, after, entries)
    return {".png": _png, ".gif": _gif, ".mp4": _mp4}[path.suffix.lower()](path, fps, after)


def recorded_pictures(path: Path) -> Generator[Image.Image, None, None]:
    """Yield the pictures of a video that `recording` made."""
    if path.suffix.lower() == ".gif":
        with Image.open(path) as film:
            yield from (picture.convert("RGB") for picture in ImageSequence.Iterator(film))
        return
    import imageio_ffmpeg

    with _as_mp4(path) as mp4, closing(imageio_ffmpeg.read_frames(str(mp4))) as frames:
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
    with atomic_path(path) as scratch, _encoding(path, scratch, fps, after, for_film) as add:
        yield add


@contextmanager
def _page(path: Path, fps: int, after: FirstPart | None, entries: list[Json]) -> Iterator[AddFrame]:
    size = 0, 0
    with atomic_path(path) as scratch, scratch_file(scratch.parent, ".mp4") as film:
        with _encoding(path, film, fps, after, for_page) as encode:

            def add(picture: Image.Image) -> None:
                nonlocal size
                size = picture.size
                encode(picture)

            yield add
        write_page(path, scratch, film, size, fps, entries)


@contextmanager
def _encoding(path: Path, film: Path, fps: int, after: FirstPart | None, quality: Quality) -> Iterator[AddFrame]:
    """Write an MP4 to `film`. Errors name `path`."""
    with ExitStack() as stack:
        ffmpeg: Ffmpeg | None = None
        new_part = stack.enter_context(scratch_file(film.parent, ".mp4")) if after else film

        def add(picture: Image.Image) -> None:
            nonlocal ffmpeg
            # H.264 needs even sides, so an odd one's last pixels are doubled.
            even = np.pad(np.asarray(picture), ((0, picture.height % 2), (0, picture.width % 2), (0, 0)), "edge")
            size = even.shape[1], even.shape[0]
            ffmpeg = ffmpeg or stack.enter_context(closing(encoder(path, new_part, size, fps, quality)))
            ffmpeg.add(even.tobytes())

        yield add
        if ffmpeg:
            ffmpeg.finish()
        if after:
            join(path, film, [stack.enter_context(_as_mp4(after.path)), new_part])


@contextmanager
def _as_mp4(path: Path) -> Iterator[Path]:
    """Yield an MP4 itself, or a copy of a page's film."""
    if not is_page(path):
        yield real_path(path)
        return
    with scratch_file(real_path(path).parent, ".mp4") as film:
        film.write_bytes(film_of_page(path))
        yield film
