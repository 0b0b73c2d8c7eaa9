"""The questions that the Record dialog asks besides the file's name."""

from pathlib import Path

from imgui_bundle import imgui

from ferment.app.canvas.recording import FrameRange, Recording, natural_size
from ferment.app.state.session import Session
from ferment.app.ui import typed, widgets
from ferment.geometry.grid import parse_size
from ferment.geometry.size_limits import LAST_GENERATION
from ferment.util.errors import BadInput
from ferment.view.video_settings import DEFAULT_FPS, VideoSettings

ROWS = (
    (("Size", "In pixels, such as 1280x720"), ("Pictures a second", "How fast it plays")),
    (
        ("From generation", "It goes there first"),
        ("To generation", "It runs there and stops. +100 counts from the first."),
    ),
    (("Generations a picture", "More make a shorter, faster film"),),
)


class RecordForm:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._typed = {"Pictures a second": str(DEFAULT_FPS), "To generation": ""}
        self._caption = False

    def prepare(self) -> None:
        session = self._session
        self._typed |= {
            "Size": str(natural_size(session)),
            "From generation": "",
            "Generations a picture": str(session.pacer.stride),
        }

    def draw(self) -> bool:
        """Draw the fields. Returns whether Enter was pressed in one."""
        hints = {"From generation": "now", "To generation": "until I stop"}
        entered = False
        for row in ROWS:
            for column, (name, tip) in enumerate(row):
                if column:
                    imgui.same_line(widgets.em(18.9))
                widgets.label(name, 8.3 if column else 10, spare=0 if column else 17.7)
                pressed, self._typed[name] = widgets.field(name.lower(), self._typed[name], hints.get(name, ""))
                widgets.tooltip(tip)
                entered |= pressed
        imgui.same_line(widgets.em(18.9))
        _, self._caption = widgets.switch("Show the generation and legend", self._caption)
        return entered

    def start(self, path: Path) -> Recording:
        now = self._session.simulation.generation
        given = {name: text.strip() for name, text in self._typed.items()}
        first = typed.generation(given["From generation"] or "+0", now)
        last = typed.generation(given["To generation"], first) if given["To generation"] else None
        if last is not None and not first <= last <= LAST_GENERATION:
            raise BadInput(f"A recording from generation {first:,} cannot end at {last:,}.")
        every = typed.number(given["Generations a picture"], "generations a picture", 1)
        fps = typed.number(given["Pictures a second"], "pictures a second", 1)
        return Recording(
            self._session,
            path,
            VideoSettings(parse_size(given["Size"]), fps, self._caption),
            FrameRange(first, last, every),
        )
