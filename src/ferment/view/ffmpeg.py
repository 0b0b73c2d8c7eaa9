"""Runs ffmpeg to write an MP4. imageio's own wrapper never reads its exit status."""

import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

from ferment.core.errors import FermentError, needs_extra


def find_ffmpeg(path: Path) -> str:
    try:
        import imageio_ffmpeg

        return imageio_ffmpeg.get_ffmpeg_exe()
    except (ImportError, RuntimeError):
        raise needs_extra("video", f"{path}: MP4") from None


class Encoder:
    def __init__(self, path: Path, scratch: Path, size: tuple[int, int], rate: int) -> None:
        self._path = path
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        given = f"-f rawvideo -pix_fmt rgb24 -s {size[0]}x{size[1]} -r {rate} -i -"
        wanted = "-vcodec h264 -pix_fmt yuv420p -crf 15"
        command = [find_ffmpeg(path), *f"-v error -xerror -y {given} {wanted}".split(), str(scratch.absolute())]
        # In a session of its own, it does not get the signals that are meant for the run.
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=self._log, stderr=self._log, start_new_session=True
        )
        self._input = cast(IO[bytes], self._process.stdin)

    def add(self, pixels: bytes) -> None:
        try:
            self._input.write(pixels)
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
