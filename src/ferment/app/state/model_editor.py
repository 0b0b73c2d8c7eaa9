"""Editing a model's text in the window, apart from the widget. It never overwrites a change made outside."""

from pathlib import Path

from ferment.app.state.disk.unsaved import UnsavedWork
from ferment.app.state.model_file import ModelFile, write_copy
from ferment.app.state.notices import Notices
from ferment.app.state.starts import WorldStarter
from ferment.app.undo.timeline import Timeline
from ferment.models.cellwise.files import STARTER, built_in_models, is_built_in, model_text, write_new_model
from ferment.util.errors import FermentError, warn
from ferment.util.files import atomic_write
from ferment.util.paths import FileStamp, free_name, is_plain_file, labelled, stamp


class Draft:
    """A model file's text as it is being edited."""

    def __init__(self, path: Path, fallback: str) -> None:
        """Read a file. `fallback` is the text to use if the file has been deleted."""
        self.path = path
        self.text = self._base = self._on_disk = fallback  # as edited, as the editing began, and in the file
        self._stamp: FileStamp = None
        self.follow_file()

    @property
    def unsaved(self) -> bool:
        return self.text != self._base

    @property
    def in_conflict(self) -> bool:
        """Whether the draft and the file have both changed, in different ways."""
        return self._on_disk != self._base

    def follow_file(self) -> None:
        now = stamp(self.path)
        if is_plain_file(self.path) and now != self._stamp:
            self._stamp = now
            self._on_disk = model_text(self.path)
        if not self.unsaved or self.text == self._on_disk:
            self.take_file()

    def take_file(self) -> None:
        self.text = self._base = self._on_disk

    def save(self) -> bool:
        """Write the draft to its file unless the two are in conflict. Returns whether the file now holds it."""
        self._stamp = None  # read it again, whatever its date says
        self.follow_file()
        if self.in_conflict:
            return False
        if self.unsaved or not is_plain_file(self.path):
            with atomic_write(self.path, text=True) as file:
                file.write(self.text)
            self._base = self._on_disk = self.text
        return True

    def keep(self) -> None:
        """Save unapplied changes beside the file, or failing that among the user's models, and say where."""
        if not self.unsaved:
            return
        try:
            try:
                fate = f"are kept in {self.save_beside()}."
            except FermentError:
                fate = f"are kept in {write_copy(labelled(self.path, 'draft').stem, self.text)}."
        except FermentError as error:
            fate = f"could not be kept: {error}"
        warn(f"the changes to {self.path} were not applied, and {fate}")

    def save_beside(self) -> Path:
        """Save the draft under a new name and return that path. The draft goes back to its own file's text."""
        path = free_name(labelled(self.path, "draft"))
        write_new_model(path, self.text)
        self.take_file()
        return path


class ModelEditor:
    """Whether the model's text is open for editing, and the drafts of all files that have been."""

    def __init__(
        self,
        timeline: Timeline,
        unsaved: UnsavedWork,
        starts: WorldStarter,
        model_file: ModelFile,
        notices: Notices,
    ) -> None:
        self._timeline = timeline
        self._unsaved = unsaved
        self._starts = starts
        self._model_file = model_file
        self._notices = notices
        self.wants_apply = False  # whether the user has asked to save the draft and run it
        self.drafts: dict[Path, Draft] = {}  # kept, so that opening another world loses no typing
        self._is_open = False

    @property
    def shown(self) -> bool:
        path = self._model_file.path
        return self._is_open and path is not None and not is_built_in(path)

    def toggle(self) -> None:
        """Close the editor, or open it on a file of the user's own. A model with no text gives way to a new one."""
        model = self._timeline.simulation.model
        if self.shown:
            self._is_open = False
            return
        if not model.text:
            self.start_new()
            return
        if model.path is None or is_built_in(model.path) or not is_plain_file(model.path):
            path = write_copy(model.name, model.text, self._timeline.simulation.parameters)
            self._model_file.reload(path)
            self._notices.post(f"Your copy is {path}", topic="model")
        self._is_open = True

    def start_new(self) -> None:
        if self._unsaved.asks_first(self.start_new):  # ask before the file is made
            return
        path = write_copy("my-model", model_text(built_in_models()[STARTER]))
        self._starts.open(path)
        self._notices.post(f"Your model is {path}", topic="model")
        self._is_open = True

    def keep_drafts(self) -> None:
        """Save every draft that has not been applied to a file of its own. Call it when the window closes."""
        for draft in self.drafts.values():
            draft.keep()
