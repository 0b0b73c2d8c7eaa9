"""The file that a world was opened from, or last saved to."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ferment.util.paths import FileStamp

if TYPE_CHECKING:
    from ferment.app.history.segments import Segment


@dataclass
class OpenFile:
    path: Path
    name: str  # as the title has it
    stamp: FileStamp  # as it was then
    can_take_world: bool  # whether Ctrl+S may write over it
    saved: tuple["Segment", int]  # the stretch of history and the generation that it holds
