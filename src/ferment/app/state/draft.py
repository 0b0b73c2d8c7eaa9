"""A model's text as it is being edited in the window. It never replaces a change made outside."""

from pathlib import Path

from ferment.app.state.model_file import write_copy
from ferment.models.cellwise.files import model_text, write_new_model
from ferment.util.errors import FermentError, warn
from ferment.util.files import atomic_write
from ferment.util.paths import FileStamp, free_name, is_plain_file, labelled, stamp


class Draft:
    def __init__(self, path: Path, fallback: str) -> None:
        """`fallback` is its text if the file has been deleted."""
        self.path = path
        self.text = self._base = self._on_disk = fallback  # as edited, as the editing began, and in the file
        self._stamp: FileStamp = None
        self.follow_file()

    @property
    def unsaved(self) -> bool:
        return self.text != self._base

    @property
    def in_conflict(self) -> bool:
        """Whether it and the file have both changed, and not alike."""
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
        """Unless it is in conflict."""
        self._stamp = None  # read it afresh, whatever its date says
        self.follow_file()
        if self.in_conflict:
            return False
        if self.unsaved or not is_plain_file(self.path):
            with atomic_write(self.path, text=True) as file:
                file.write(self.text)
            self._base = self._on_disk = self.text
        return True

    def keep(self) -> None:
        """The window is closing. If its own folder cannot take the text, the folder for the user's models does."""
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
        """Under a new name. The draft goes back to what its own file holds."""
        path = free_name(labelled(self.path, "draft"))
        write_new_model(path, self.text)
        self.take_file()
        return path
