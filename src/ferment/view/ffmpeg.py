"""Runs ffmpeg to write an MP4. imageio's own wrapper never reads its exit status."""

import os
import signal
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import IO, cast

from ferment.util.errors import FermentError, needs_extra

# Players take an untagged film to be BT.601 or BT.709 by its size, so the matrix is both chosen and written down.
COLOURS = (
    "scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,"
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv"
)
WINDOWS_FLAGS = ("CREATE_NEW_PROCESS_GROUP", "CREATE_NO_WINDOW")  # against Ctrl-C, and against a closed console
# The most for a page's average picture, of up to so many pixels. 600 of them then take under 20 MB in base64.
PAGE_BYTES, PAGE_PIXELS = 22_500, 800 * 600
PAGE_KEY_INTERVAL = 30  # pictures

Quality = Callable[[int, int], str]  # from the pixels in a picture and the pictures in a second, to ffmpeg's options


def find_ffmpeg(path: Path) -> str:
    try:
        import imageio_ffmpeg

        return imageio_ffmpeg.get_ffmpeg_exe()
    except (ImportError, RuntimeError):
        raise needs_extra("video", f"{path}: this format") from None


def for_film(pixels: int, rate: int) -> str:
    return "-crf 15"


def for_page(pixels: int, rate: int) -> str:
    """A page is sent by mail and scrubbed through, so its size is capped and it has many key frames."""
    bits = 8 * PAGE_BYTES * max(pixels, PAGE_PIXELS) // PAGE_PIXELS  # for a picture
    cap = f"-maxrate {bits * rate} -bufsize {bits * PAGE_KEY_INTERVAL}"
    return f"-crf 18 -preset faster {cap} -g {PAGE_KEY_INTERVAL} -movflags +faststart"


def encoder(path: Path, scratch: Path, size: tuple[int, int], rate: int, quality: Quality) -> "Ffmpeg":
    """Start an ffmpeg that takes RGB pictures, and writes them to `scratch`. Errors name `path`."""
    given = f"-f rawvideo -pix_fmt rgb24 -s {size[0]}x{size[1]} -r {rate} -i -"
    # With B-frames, pictures are stored out of order, and `join` would get their times wrong.
    return Ffmpeg(path, scratch, f"{given} -vf {COLOURS} -vcodec h264 {quality(size[0] * size[1], rate)} -bf 0")


def join(path: Path, scratch: Path, parts: list[Path]) -> None:
    """Put films that `encoder` made end to end, without encoding them again."""
    options = "-f concat -safe 0 -protocol_whitelist file,pipe -i pipe:0 -codec copy"
    with closing(Ffmpeg(path, scratch, options)) as ffmpeg:
        for part in parts:
            ffmpeg.add(b"file 'file:%s'\n" % os.fsencode(part.absolute()).replace(b"'", b"'\\''"))
        ffmpeg.finish()


class Ffmpeg:
    def __init__(self, path: Path, scratch: Path, options: str) -> None:
        self._path = path
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        command = [find_ffmpeg(path), *f"-v error -xerror -y {options}".split(), str(scratch.absolute())]
        # Set apart from the terminal, it does not get the signals that are meant for the run.
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=self._log,
            stderr=self._log,
            start_new_session=True,
            creationflags=sum(getattr(subprocess, flag, 0) for flag in WINDOWS_FLAGS),
        )
        self._input = cast(IO[bytes], self._process.stdin)

    def add(self, data: bytes) -> None:
        try:
            self._input.write(data)
        except OSError:
            self.finish()  # which says why
            raise

    def finish(self) -> None:
        with suppress(OSError):
            self._input.close()
        if status := self._process.wait():
            self._log.seek(0)
            said = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
            cause = signal.strsignal(-status) if status < 0 else said or f"exit status {status}"
            raise FermentError(f"{self._path}: cannot write: ffmpeg failed ({cause}).")

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._input.close()
        self._log.close()
