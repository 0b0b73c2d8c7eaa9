"""The random start, and the grid's size and topology."""

from imgui_bundle import imgui

from ferment.app.panels import shaders
from ferment.app.state.session import Session
from ferment.app.ui import parameter, widgets
from ferment.core.document import as_integer
from ferment.core.hash_rng import MAX_SEED
from ferment.core.simulation.edits import Limit, Resize
from ferment.geometry.grid import parse_size, whole
from ferment.geometry.topology import Topology, joined

NO_LIMIT = "none"
MAX_SHIFT = 10**9
TITLES = {
    "klein-x": "Klein bottle, x mirrored",
    "klein-y": "Klein bottle, y mirrored",
    "torus-x+1": "Torus, shifted along x",
    "torus-y+1": "Torus, shifted along y",
    "tube-x": "Tube along x",
    "tube-y": "Tube along y",
    "strip-x": "Strip along x",
    "strip-y": "Strip along y",
}


class WorldPanel:
    def __init__(self) -> None:
        self.question: Resize | None = None  # a resize that would crop, waiting for a yes
        self._fields: dict[str, tuple[str, str]] = {}  # the world's value, and what is typed over it

    def draw(self, session: Session) -> None:
        self._start(session)
        self._grid(session)
        shaders.draw(session)
        if self.question and not session.unsaved.question:
            self._ask(session, self.question)

    def _field(self, name: str, current: object) -> tuple[bool, str]:
        """A text box that follows the world's value until it is typed in."""
        known, typed = self._fields.get(name, ("", ""))
        entered, typed = widgets.field(name, typed if known == str(current) else str(current))
        self._fields[name] = str(current), typed
        return entered, typed.strip()

    def _start(self, session: Session) -> None:
        imgui.separator_text("Random start (applies on restart)")
        settings = session.simulation.model.parameters.settings()
        for name, value in session.starts.values.items():
            if (moved := parameter.control(settings[name], value, session.spec.given.get(name))) is not None:
                session.starts.values[name] = moved
        if session.starts.values != session.simulation.parameters.values(starting=True):
            widgets.text("Applies on restart: Randomize, Use seed or Reset.", "warning")
        widgets.label("Seed")
        entered, seed = self._field("seed", session.simulation.setup.seed)
        width = widgets.equal_width(3)
        if widgets.button("Randomize", "A new start from a new seed (Ctrl+N)", width * 1.15):
            session.starts.randomize()
        imgui.same_line()
        if widgets.button("Use seed", "A new start from the seed above", width) or entered:
            with session.notices.catching():
                session.starts.randomize(whole(as_integer(seed), "the seed", 0, MAX_SEED))
        imgui.same_line()
        if widgets.button("Clear", "An empty grid, at generation 0 (Ctrl+Delete)", -0.001):
            session.starts.clear()

    def _grid(self, session: Session) -> None:
        simulation = session.simulation
        imgui.separator_text("Grid")
        if simulation.is_open:
            widgets.label("Size limit")
            entered, limit = self._field("limit", simulation.setup.max_size or NO_LIMIT)
            widgets.tooltip(
                "The run stops before the pattern can grow wider or taller than this. With none, only memory limits "
                "it. Enter applies it."
            )
            if entered:
                with session.notices.catching():
                    lifted = limit.lower() in ("", NO_LIMIT)
                    session.edits.apply(Limit(None if lifted else whole(as_integer(limit), "the size limit", 1)))
        if simulation.topology != Topology.OPEN:
            self._size(session)
        widgets.label("Topology")
        options = {
            topology: TITLES.get(topology, topology.capitalize()) for topology in simulation.model.grids.topologies
        }
        topology = widgets.choice("topology", simulation.topology.example, options)
        widgets.tooltip(simulation.topology.about)
        if topology:
            self._propose(session, Resize.onto(topology, simulation, room=64))
        if simulation.topology.kind in ("torus", "klein") and not simulation.topology.is_plain:
            self._shift(session)

    def _size(self, session: Session) -> None:
        simulation = session.simulation
        topology = simulation.topology
        widgets.label("Across" if topology.is_tube else "Size", spare=4.6)
        entered, typed = self._field("size", simulation.edges.across if topology.is_tube else simulation.grid.size)
        widgets.tooltip("In cells." if topology.is_tube else "Such as 4096 or 640x480.")
        imgui.same_line()
        if widgets.button("Resize", "The cells are kept, in the middle", -0.001) or entered:
            with session.notices.catching():
                self._propose(session, Resize(parse_size(typed), topology))

    def _shift(self, session: Session) -> None:
        topology = session.simulation.topology
        widgets.label("Shift")
        entered, typed = self._field("shift", topology.shift)
        widgets.tooltip("By how many cells the joined edges are offset. Enter applies it.")
        if entered:
            with session.notices.catching():
                shift = whole(as_integer(typed), "the shift", -MAX_SHIFT, MAX_SHIFT)
                session.resize(Resize(session.simulation.grid.size, joined(topology.kind, topology.axis, shift)))

    def _propose(self, session: Session, resize: Resize) -> None:
        if session.pacer.playing:
            session.simulation.drop_step()
        if resize.crops(session.simulation):
            self.question = resize
        else:
            session.resize(resize)

    def _ask(self, session: Session, resize: Resize) -> None:
        with widgets.modal("Crop the cells?", 22) as visible:
            if visible:
                widgets.text(f"Some cells lie outside the middle {resize.size} and would be lost.")
                width = widgets.equal_width(2)
                crop = widgets.button("Crop", width=width)
                imgui.same_line()
                if crop:
                    session.resize(resize)
                if widgets.button("Cancel", width=width) or crop or imgui.is_key_pressed(imgui.Key.escape):
                    self.question = None
                    self._fields.pop("size", None)
                    imgui.close_current_popup()
