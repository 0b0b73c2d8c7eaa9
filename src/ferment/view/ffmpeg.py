"""Runs ffmpeg to write an MP4. imageio's own wrapper never reads its exit status."""

import os
import signal
import subprocess
import tempfile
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


def find_ffmpeg(path: Path) -> str:
    try:
        import imageio_ffmpeg

        return imageio_ffmpeg.get_ffmpeg_exe()
    except (ImportError, RuntimeError):
        raise needs_extra("video", f"{path}: MP4") from None


def encoder(path: Path, scratch: Path, size: tuple[int, int], rate: int) -> "Ffmpeg":
    """Start an ffmpeg that takes RGB pictures, and writes them to `scratch`. Errors name `path`."""
    given = f"-f rawvideo -pix_fmt rgb24 -s {size[0]}x{size[1]} -r {rate} -i -"
    # With B-frames, pictures are stored out of order, and `join` would get their times wrong.
    return Ffmpeg(path, scratch, f"{given} -vf {COLOURS} -vcodec h264 -crf 15 -bf 0")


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
