"""Adds a world's pictures to a recording, with their captions or with what a page says of them."""

from contextlib import ExitStack, closing, suppress
from itertools import islice
from pathlib import Path

from PIL.Image import Image

from ferment.core.simulation.simulation import Simulation
from ferment.util.errors import FermentError
from ferment.util.files import writing_to
from ferment.view.caption import add_caption
from ferment.view.film_files import AddFrame, FirstPart, is_page, recorded_pictures, recording
from ferment.view.palette import Look
from ferment.view.video_settings import VideoSettings
from ferment.view.web.page import entries_of_page
from ferment.view.web.run_log import RunLog


class Recorder:
    """Call `add` for each picture, and then `finish`, at which the file appears. Without that, `close` drops it."""

    def __init__(self, path: Path, video: VideoSettings, after: FirstPart | None = None) -> None:
        """`after` is a whole recording, to which this one adds."""
        self._path = path
        self._has_captions = video.caption
        self.pictures = after.pictures if after else 0
        self._log = RunLog()
        if after and is_page(path):
            self._log.entries = entries_of_page(after.path)
        self._file = ExitStack()
        with writing_to(path):
            self._add: AddFrame = self._file.enter_context(recording(path, video.fps, after, self._log.entries))

    def copy(self, earlier: FirstPart) -> None:
        """Start with the first pictures of an earlier recording, which are encoded again."""
        with writing_to(self._path), closing(recorded_pictures(earlier.path)) as pictures:
            for picture in islice(pictures, earlier.pictures):
                self._add(picture)
            if is_page(self._path):
                self._log.entries += entries_of_page(earlier.path)[: earlier.pictures]
        self.pictures += earlier.pictures

    def add(self, picture: Image, simulation: Simulation, look: Look) -> None:
        if is_page(self._path):
            self._log.add(simulation, look)
        if self._has_captions:
            add_caption(picture, simulation, look)
        try:
            with writing_to(self._path):
                self._add(picture)
        except FermentError:  # such as a full disk, after which the file cannot be finished
            self.close()
            raise
        self.pictures += 1

    def finish(self) -> None:
        self._file.close()

    def close(self) -> None:
        with suppress(FermentError), self._file:
            raise FermentError("abandoned")  # so that the file is not put in place
