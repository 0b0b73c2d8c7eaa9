"""The dialog for going to a generation or a cell, and for the size of a step."""

from collections.abc import Callable

from imgui_bundle import imgui

from ferment.app.state.pacer import MAX_STRIDE
from ferment.app.state.session import Session
from ferment.app.ui import typed, widgets
from ferment.util.errors import BadInput, FermentError, printable
from ferment.view.camera import MAX_POSITION

HINT = "+100 and -100 count from now. The step size is that of Step, Back and Play."


class GoTo:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._typed: dict[str, str] | None = None  # while it is open
        self._focus = self._problem = ""

    def show(self) -> None:
        self._typed = {"Generation": "", "Cell": "", "Step size": f"{self._session.pacer.stride:,}"}
        self._focus = "Generation"
        self._problem = ""

    def draw(self) -> None:
        if self._typed is None:
            return
        rows: dict[str, tuple[str, str, Callable[[str], None]]] = {
            "Generation": (f"now {self._session.simulation.generation:,}", "Go", self._go_to_generation),
            "Cell": ("x, y", "Go", self._go_to_cell),
            "Step size": ("", "Set", self._set_stride),
        }
        with widgets.modal("Go to", 23) as visible:
            if not visible:
                return
            done = False
            for name, (hint, verb, action) in rows.items():
                widgets.label(name, spare=4)
                if self._focus == name:
                    imgui.set_keyboard_focus_here()
                    self._focus = ""
                entered, self._typed[name] = widgets.field(name.lower(), self._typed[name], hint)
                imgui.same_line()
                if widgets.button(f"{verb}##{name}", width=-0.001) or entered:
                    done = self._try(action, name, self._typed)
            widgets.text(self._problem or HINT, "error" if self._problem else "faint")
            if widgets.button("Close", width=-0.001) or done or imgui.is_key_pressed(imgui.Key.escape):
                self._typed = None
                imgui.close_current_popup()

    def _try(self, action: Callable[[str], None], name: str, texts: dict[str, str]) -> bool:
        """Set the step size, and then act on the row that was entered. Returns False if either is refused."""
        for row, act in {"Step size": self._set_stride, name: action}.items():
            try:
                act(texts[row])
            except FermentError as error:
                self._problem = printable(str(error))
                self._focus = row
                return False
        return True

    def _go_to_generation(self, text: str) -> None:
        self._session.playback.go_to_generation(typed.generation(text, self._session.simulation.generation))

    def _go_to_cell(self, text: str) -> None:
        simulation = self._session.simulation
        x, y = typed.cell(text)
        if simulation.is_open and max(abs(x), abs(y)) > MAX_POSITION:
            raise BadInput(f"({x}, {y}) is beyond where an open world's coordinates end.")
        width, height = simulation.grid.size
        if not simulation.is_open and not (0 <= x < width and 0 <= y < height):
            raise BadInput(f"({x}, {y}) is not on this grid, which goes from (0, 0) to ({width - 1}, {height - 1}).")
        self._session.viewpoint.go_to_cell(x, y)

    def _set_stride(self, text: str) -> None:
        self._session.pacer.set_stride(typed.number(text, "the step size", 1, MAX_STRIDE))
