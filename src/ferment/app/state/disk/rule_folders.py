"""The folders in which the user has located rule tables. Whatever the window opens later looks there too."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ferment.app.state.notices import NoticeButton, Notices
from ferment.util.errors import BadInput
from ferment.util.paths import real_path

MAX_REMEMBERED = 16


class WantedTable(NamedTuple):
    file_name: str
    open_again: Callable[[], None]


class RuleFolders:
    def __init__(self, notices: Notices) -> None:
        self._notices = notices
        self.named: Path | None = None  # by --rule-folder
        self.remembered: list[Path] = []  # the latest first
        self.to_locate: WantedTable | None = None  # once the user has asked to, until the dialog takes it

    def offer_to_locate(self, source_name: str, table: WantedTable) -> None:
        words = f"{source_name} names a rule that Ferment does not know. If it is a table, it needs {table.file_name}."
        self._notices.post(words, "error", button=NoticeButton("Locate…", lambda: setattr(self, "to_locate", table)))

    def found(self, table: WantedTable, path: Path) -> None:
        """Remember the folder of a file that the user has chosen, and open what needed it."""
        if path.stem.lower() != Path(table.file_name).stem.lower():
            raise BadInput(f"That is {path.name}, and the rule needs {table.file_name}.")
        folder = real_path(path).parent
        self.remembered = [folder, *(other for other in self.remembered if other != folder)][:MAX_REMEMBERED]
        table.open_again()
