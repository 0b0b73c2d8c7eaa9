"""The running model's file: reloading it when it is saved, and making a copy for the user to edit."""

import re
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import platformdirs

from ferment.app.state.edits import UserEdits
from ferment.app.state.notices import NoticeButton, Notices
from ferment.app.state.playback import Playback
from ferment.app.state.starts import WorldStarter
from ferment.app.undo.timeline import Timeline
from ferment.core.model.base import Model
from ferment.core.simulation.remodel import Remodel
from ferment.core.simulation.simulation import Simulation
from ferment.formats.snapshot.snapshot import Snapshot
from ferment.geometry.grid import Box, Size
from ferment.models.cellwise.files import read_model, write_new_model
from ferment.models.cellwise.inputs import inputs_in
from ferment.models.cellwise.model import SUFFIX, CellModel
from ferment.util.errors import BadInput, FermentError, at
from ferment.util.files import make_folder
from ferment.util.paths import FileStamp, free_name, is_plain_file, stamp

TRIAL_SIZE = Size(12, 12)


def own_folder() -> Path:
    return platformdirs.user_data_path("ferment", appauthor=False)


def write_copy(name: str, text: str, parameters: Any = None) -> Path:
    """Write a model's text to the user's own folder under a free name, and return the path.

    If its `parameters` have inputs, it gets a folder of its own, with those in it.
    """
    stem = re.sub(r"[^\w -]", "-", name)[:80]
    folder = own_folder() / "models"
    if parameters and inputs_in(parameters.as_dict()):
        folder = free_name(folder / stem)
    make_folder(folder)
    path = free_name(folder / (stem + SUFFIX))
    write_new_model(path, text, parameters)
    return path


class ModelFile:
    def __init__(
        self, timeline: Timeline, playback: Playback, edits: UserEdits, starts: WorldStarter, notices: Notices
    ) -> None:
        self._timeline = timeline
        self._playback = playback
        self._edits = edits
        self._starts = starts
        self._notices = notices
        self.problem = ""  # why the file, as last saved, is not what is running
        self._in_editor = False
        self._newest: Model[Any] | None = None  # as last read from a file, without a fault
        self._seen: tuple[Path | None, FileStamp] = None, None

    @property
    def path(self) -> Path | None:
        return self._timeline.simulation.model.path

    @property
    def is_behind(self) -> bool:
        """Whether undo, rewind or a snapshot has brought back a text from before the file was last saved."""
        running = self._timeline.simulation.model
        return self._newest is not None and self._newest.path == running.path and self._newest != running

    def show_in_editor(self, shown: bool) -> None:
        """Say whether the editor is showing the file. It shows any problem itself, so no notice is needed."""
        if shown != self._in_editor:
            self._in_editor = shown
            self._report(self.problem)

    def poll(self) -> bool:
        """Reload the file if it has been saved. Returns whether there is anything new to show."""
        known, then = self._seen
        path = self.path
        now = stamp(path) if path and is_plain_file(path) else None
        self._seen = path, now or then
        if path != known:
            self._report("")
        if path is None or now is None or (path, now) == (known, then):
            return False
        if path != known and self._timeline.after_next_edit():  # it has come back by undo
            return False
        if path != known and self._has_stored_text():
            self._newest = None
            with suppress(FermentError):  # the world does not need the file
                self._newest = read_model(path)
        else:
            self.reload(path)
        return True

    def _has_stored_text(self) -> bool:
        """Whether the running text is a snapshot's. It then runs until the file is saved, whatever that holds now."""
        spec = self._timeline.spec
        is_snapshot = any(isinstance(content, Snapshot) for content in spec.contents)
        return is_snapshot and spec.model is self._timeline.simulation.model

    def reload(self, path: Path) -> None:
        """Run the text in a file on the world as it is. If that cannot be, the last good model runs on."""
        self._playback.continue_seek()
        old = self._timeline.simulation.model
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
        losses = edit.losses(self._timeline.simulation)
        self._edits.end_gesture()
        if not self._edits.apply(edit):
            return
        self._edits.end_gesture()
        self._notices.dismiss("invalid")
        if model.appearance.speed != old.appearance.speed:
            self._playback.pacer.suggest(model.appearance.speed)
        message = f"Reloaded {path.name}" + (f": {'; '.join(losses)}." if losses else ", and kept the world.")
        button = None
        if (model.grids.default_size, model.grids.default_topology) != (
            old.grids.default_size,
            old.grids.default_topology,
        ):
            message += " Its new grid applies when it is opened again."
            button = NoticeButton("Open again", lambda: self._starts.open(path))
        self._notices.post(message, "result" if losses or button else "info", "model", button)

    def _try_out(self, model: CellModel) -> None:
        """Compile a model, and check on a few of the world's cells that its loops end. Raises if not."""
        simulation = self._timeline.simulation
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
            self._notices.post(f"{problem}\nThe last good model is still running.", "error", "model")
        elif problem or self._has_error_notice():
            self._notices.dismiss("model")

    def _has_error_notice(self) -> bool:
        notice = self._notices.shown.get("model")
        return notice is not None and notice.kind == "error"
