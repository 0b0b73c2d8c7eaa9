"""`World.record`: films some steps of a world, and returns what a notebook shows of that."""

import base64
import html
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from ferment.core.simulation.simulation import Simulation
from ferment.geometry.grid import Size
from ferment.util.errors import counted, printable
from ferment.util.locks import claim
from ferment.util.memory import amount
from ferment.util.paths import is_plain_file, real_path
from ferment.util.progress import DelayedBar
from ferment.util.signals import uninterrupted
from ferment.view.film_files import require_video
from ferment.view.palette import Look
from ferment.view.picture import Canvas
from ferment.view.recorder import Recorder
from ferment.view.video_settings import VideoSettings

MAX_SHOWN_BYTES = 32 << 20  # a notebook stores what it shows
PAGE_HEIGHT = 760  # pixels, of the frame that holds a page in a notebook


@dataclass(frozen=True)
class Film:
    """A file that `World.record` has written. It can be used as a path, and shows itself in a notebook."""

    path: Path  # absolute
    pictures: int
    size: Size

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"<Film {printable(self.path.name)}, {counted(self.pictures, 'picture')} of {self.size}>"

    def _repr_html_(self) -> str | None:
        if not is_plain_file(self.path):
            return None
        name, suffix = html.escape(printable(self.path.name)), self.path.suffix.lower()
        if (length := self.path.stat().st_size) > MAX_SHOWN_BYTES:
            return f"<p><code>{name}</code> is saved. At {amount(length)} it is too large to keep in a notebook.</p>"
        if suffix == ".html":
            page = html.escape(self.path.read_text("utf-8"))
            style = f"width: 100%; height: {PAGE_HEIGHT}px; border: 0"
            return f'<iframe title="{name}" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'
        data = base64.b64encode(self.path.read_bytes()).decode()
        if suffix == ".gif":
            return f'<img alt="{name}" style="max-width: 100%" src="data:image/gif;base64,{data}">'
        return f'<video controls loop muted style="max-width: 100%" src="data:video/mp4;base64,{data}"></video>'


def film_run(simulation: Simulation, path: Path, steps: int, every: int, video: VideoSettings, look: Look) -> Film:
    """Take a picture now, after every so many steps, and at the end. If stepping stops early, those so far are kept."""
    require_video(path)
    start = simulation.generation
    with (
        closing(Canvas(simulation.shaders, video.size, video.fps)) as canvas,
        claim(path),
        closing(Recorder(path, video)) as recorder,
        DelayedBar("Recording", steps) as show_progress,
    ):

        def take_picture() -> None:
            picture = canvas.picture(simulation, look)
            with uninterrupted():
                recorder.add(picture, simulation, look)

        take_picture()
        try:
            for done in range(0, steps, every):
                for _ in simulation.stepping(min(every, steps - done)):
                    show_progress(simulation.generation - start)
                take_picture()
        finally:
            recorder.finish()
    simulation.counts.check_faults()
    return Film(real_path(path), recorder.pictures, video.size)
