"""A run's recording. A resumed run carries it on, or else leaves it alone."""

import hashlib
from pathlib import Path

from ferment.core.simulation.simulation import Simulation
from ferment.study.outputs.output import Output, RunProgress, SavedPictures, put_in_place, where_saved
from ferment.util.errors import warn
from ferment.util.files import is_stream, writing_to
from ferment.util.paths import free_name, labelled
from ferment.view.film_files import FirstPart, is_video
from ferment.view.palette import Look
from ferment.view.picture import Canvas
from ferment.view.recorder import Recorder
from ferment.view.video_settings import VideoSettings


class RecordingOutput(Output):
    """The output of --record. Each checkpoint puts the pictures so far in place, and later ones are appended."""

    def __init__(self, path: Path, simulation: Simulation, video: VideoSettings, look: Look) -> None:
        self._asked_for = self._path = path
        self._simulation = simulation
        self._filming = video
        self._look = look
        self.holds_history = is_video(path)
        self.wants_stops = is_video(path) or look.trails
        self._canvas = Canvas(simulation.shaders, video.size, video.fps)
        self._recorder: Recorder | None = None  # of the pictures since the last checkpoint
        self._count = 0  # of pictures so far
        self._resumed: FirstPart | None = None  # those of an earlier run, until they have been copied
        self._first_part: FirstPart | None = None  # those that this run has put in place
        self._saved_as: str | None = None

    def resume(self, stored: SavedPictures | None, *, more_steps: bool) -> bool:
        """Carry on from the checkpoint's recording, if the file matches.

        Returns whether there is anything to record.
        """
        generation = self._simulation.generation
        if not is_video(self._path) or is_stream(self._path):
            return True
        if stored and stored.went_to and stored.asked_for == self._path.name:
            self._follow(stored, self._path.parent / Path(stored.went_to).name)
        path = where_saved(self._path, stored.saved_as if stored else None)
        if not path.exists():
            warn(f"{self._path}: there is no earlier recording, so this one starts at generation {generation}.")
            return True
        kept = f"{self._path} does not lead up to this checkpoint at this --frame, and is kept."
        if stored and self._matches(stored, path):
            self._count = stored.count - stored.has_last  # the checkpoint's generation may be no stop
            self._resumed = FirstPart(path, self._count)
            return more_steps or not stored.has_last or path != self._path
        if more_steps:
            self._path = free_name(labelled(self._path, f"from-{generation}"))
            warn(f"{kept} The rest goes to {self._path.name}.")
        else:
            warn(f"{kept} No steps are left: to record them, run without the checkpoint.")
        return more_steps

    def _follow(self, stored: SavedPictures, later_part: Path) -> None:
        """Go on in the file that an earlier run had to start, if that one leads up to the checkpoint."""
        if later_part != self._path and later_part.is_file() and self._matches(stored, later_part):
            warn(f"{self._path} is kept, and the recording goes on in {later_part.name}.")
            self._path = later_part

    def _matches(self, stored: SavedPictures, path: Path) -> bool:
        return (stored.size, stored.digest) == (str(self._canvas.size), _digest(path))

    def at_stop(self) -> None:
        recorder = self._recorder or self._begin_part()
        recorder.add(self._canvas.picture(self._simulation, self._look), self._simulation, self._look)
        self._count += 1

    def before_checkpoint(self, progress: RunProgress) -> None:
        if self.holds_history and not is_stream(self._path):
            if self._resumed:
                self._begin_part()
            self._end_part(progress, has_last=False)

    def finish(self, progress: RunProgress) -> None:
        if not self.wants_stops:
            self.at_stop()
        self._end_part(progress, has_last=True)

    def close(self) -> None:
        if self._recorder:
            self._recorder.close()
        self._canvas.close()

    def _begin_part(self) -> Recorder:
        recorder = self._recorder = Recorder(self._path, self._filming, self._first_part)
        if self._resumed:
            recorder.copy(self._resumed)
            self._resumed = None
        return recorder

    def _end_part(self, progress: RunProgress, *, has_last: bool) -> None:
        if recorder := self._recorder:
            self._recorder = None
            self._saved_as = put_in_place(recorder.finish)
        if not is_stream(self._path):
            path = where_saved(self._path, self._saved_as)
            self._first_part = FirstPart(path, self._count)
            size = str(self._canvas.size)
            progress.pictures = SavedPictures(
                count=self._count,
                size=size,
                digest=_digest(path),
                has_last=has_last,
                saved_as=self._saved_as,
                asked_for=self._asked_for.name,
                went_to=self._path.name,
            )


def _digest(path: Path) -> str:
    with writing_to(path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
