"""A run's recording. A resumed run carries it on, or else leaves it alone."""

import hashlib
from contextlib import ExitStack, closing, suppress
from itertools import islice
from pathlib import Path

from ferment.core.errors import FermentError, warn
from ferment.core.files import is_stream, writing_to
from ferment.core.paths import free_name, labelled
from ferment.core.simulation import Simulation
from ferment.study.outputs.output import Output, Pictures, Progress
from ferment.view.caption import add_caption
from ferment.view.filming import Filming
from ferment.view.palette import Look
from ferment.view.picture import Canvas
from ferment.view.recorder import AddFrame, is_film, recorded_pictures, recording


class Film(Output):
    def __init__(self, path: Path, simulation: Simulation, filming: Filming, look: Look) -> None:
        self._path = path
        self._simulation = simulation
        self._filming = filming
        self._look = look
        self.wants_stops = is_film(path) or look.trails
        self._canvas = Canvas(simulation.shaders, filming.size, filming.fps)
        self._file = ExitStack()
        self._add: AddFrame | None = None
        self._count = 0  # of pictures so far
        self._earlier = 0  # how many of them come from the file that is there

    def take_up(self, stored: Pictures | None, *, more_steps: bool) -> bool:
        """Returns whether there is anything to record."""
        generation = self._simulation.generation
        if not is_film(self._path) or is_stream(self._path):
            return True
        if not self._path.exists():
            warn(f"{self._path}: there is no earlier recording, so this one starts at generation {generation}.")
            return True
        kept = f"{self._path} does not lead up to this checkpoint at this --frame, and is kept."
        if stored and stored == self._describe(stored.count):
            self._count = self._earlier = stored.count - 1  # the last is of the checkpoint, which may be no stop
        elif more_steps:
            self._path = free_name(labelled(self._path, f"from-{generation}"))
            warn(f"{kept} The rest goes to {self._path.name}.")
        else:
            warn(f"{kept} No steps are left: to record them, run without the checkpoint.")
        return more_steps

    def at_stop(self) -> None:
        with writing_to(self._path):
            if self._add is None:
                self._add = self._file.enter_context(recording(self._path, self._filming.fps))
                with closing(recorded_pictures(self._path)) as earlier:
                    for picture in islice(earlier, self._earlier):
                        self._add(picture)
            picture = self._canvas.picture(self._simulation, self._look)
            if self._filming.caption:
                add_caption(picture, self._simulation, self._look)
            self._add(picture)
        self._count += 1

    def finish(self, progress: Progress) -> None:
        if not self.wants_stops:
            self.at_stop()
        self._file.close()
        if not is_stream(self._path):
            progress.pictures = self._describe(self._count)

    def close(self) -> None:
        with suppress(FermentError), self._file:
            raise FermentError("abandoned")  # so that the file is not put in place
        self._canvas.close()

    def _describe(self, count: int) -> Pictures:
        with writing_to(self._path), self._path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        return Pictures(count=count, size=str(self._canvas.size), digest=digest)
