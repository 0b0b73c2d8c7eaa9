"""The running model's file: taking it up when it is saved, and making one of the user's own."""

import re
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import platformdirs

from ferment.app.state.notices import Offer
from ferment.core.model.base import Model
from ferment.core.simulation.remodel import Remodel
from ferment.core.simulation.simulation import Simulation
from ferment.geometry.grid import Box, Size
from ferment.models.cellwise.files import read_model, write_new_model
from ferment.models.cellwise.model import SUFFIX, CellModel
from ferment.util.errors import BadInput, FermentError, at
from ferment.util.files import make_folder
from ferment.util.paths import FileStamp, free_name, is_plain_file, stamp

if TYPE_CHECKING:
    from ferment.app.state.session import Session

TRIAL_SIZE = Size(12, 12)


def own_folder() -> Path:
    return platformdirs.user_data_path("ferment", appauthor=False)


def write_copy(name: str, text: str) -> Path:
    """In the user's own folder, under a name that is free."""
    make_folder(own_folder() / "models")
    path = free_name(own_folder() / "models" / (re.sub(r"[^\w -]", "-", name)[:80] + SUFFIX))
    write_new_model(path, text)
    return path


class ModelFile:
    def __init__(self, session: "Session") -> None:
        self._session = session
        self.problem = ""  # why the file, as last saved, is not what is running
        self._in_editor = False
        self._newest: Model[Any] | None = None  # as last read from a file, without a fault
        self._seen: tuple[Path | None, FileStamp] = None, None

    @property
    def path(self) -> Path | None:
        return self._session.simulation.model.path

    @property
    def is_behind(self) -> bool:
        """Whether undo or rewind has brought back a text from before the file was last saved."""
        running = self._session.simulation.model
        return self._newest is not None and self._newest.path == running.path and self._newest != running

    def show_in_editor(self, shown: bool) -> None:
        """While it is, a problem needs no notice."""
        if shown != self._in_editor:
            self._in_editor = shown
            self._report(self.problem)

    def look(self) -> bool:
        """Reload it if it has been saved. Returns whether there is anything new to show."""
        known, then = self._seen
        path = self.path
        now = stamp(path) if path and is_plain_file(path) else None
        self._seen = path, now or then
        if path != known:
            self._report("")
        if path is None or now is None or (path, now) == (known, then):
            return False
        if path != known and self._session.timeline.after_next_edit():  # it has come back by undo
            return False
        self.reload(path)
        return True

    def reload(self, path: Path) -> None:
        """Run the text in a file on the world as it is. If that cannot be, the last good model runs on."""
        session = self._session
        session.playback.travel()
        old = session.simulation.model
        try:
            model = read_model(path)
            if (model, model.path) == (old, old.path):
                self._newest = model
                self._report("")
                return
            self._try_out(model)
        except FermentError as error:
            self._report(str(error))
            return
        self._report("")
        self._newest = model
        edit = Remodel(model)
        losses = edit.losses(session.simulation)
        session.edits.end_gesture()
        if not session.edits.apply(edit):
            return
        session.edits.end_gesture()
        session.notices.dismiss("invalid")
        if model.appearance.speed != old.appearance.speed:
            session.pacer.suggest(model.appearance.speed)
        news = f"Reloaded {path.name}" + (f": {'; '.join(losses)}." if losses else ", and kept the world.")
        offer = None
        if (model.grids.default_size, model.grids.default_topology) != (
            old.grids.default_size,
            old.grids.default_topology,
        ):
            news += " Its new grid applies when it is opened again."
            offer = Offer("Open again", lambda: session.starts.open(path))
        session.notices.post(news, "answer" if losses or offer else "news", "model", offer)

    def _try_out(self, model: CellModel) -> None:
        """Compile it, and see on a few of the world's cells that its loops end."""
        simulation = self._session.simulation
        setup = simulation.setup
        with at(model.file, "Resize the grid in the World tab, and save again."):
            model.grids.check(model.title, setup.size, setup.topology)
        size = simulation.grid.overlap(Box(0, 0, *model.grids.fitting(TRIAL_SIZE))).size
        edit = Remodel(model)
        setup = replace(setup, size=size, parameters=edit.kept_parameters(simulation))
        with closing(Simulation(model, setup, simulation.engine_name, simulation.shaders)) as trial:
            if not model.code.has_loops:
                return
            if model.code.loops_in("start"):
                trial.writer.randomize()
            else:
                trial.writer.write(0, 0, edit.kept_fields(simulation.model, simulation.reader.stored(trial.grid)))
            trial.step(1)
            if cut := trial.reader.cut_loop():
                raise BadInput(f"{cut}.")

    def _report(self, problem: str) -> None:
        self.problem = problem
        if problem and not self._in_editor:
            self._session.notices.post(f"{problem}\nThe last good model is still running.", "error", "model")
        elif problem or self._has_error_notice():
            self._session.notices.dismiss("model")

    def _has_error_notice(self) -> bool:
        notice = self._session.notices.shown.get("model")
        return notice is not None and notice.kind == "error"
