"""What all outputs have in common, and what a checkpoint remembers of them."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field

from ferment.util.errors import warn
from ferment.util.files import FileInUse
from ferment.util.paths import real_path

Hexadecimal = Annotated[str, Field(pattern="^([0-9a-f]{2})+$")]


class SavedRows(BaseModel):
    """The rows of statistics from before the checkpoint's generation."""

    columns: list[str]  # those that the digest covers
    digest: str
    saved_as: str | None = None  # the file's name, if another program had the usual one open


class SavedPictures(BaseModel):
    """A recording that leads up to the checkpoint's generation."""

    count: int
    size: str
    digest: str  # of the file
    has_last: bool = True  # whether it ends with a picture of that generation
    saved_as: str | None = None  # as for rows
    asked_for: str | None = None  # the name that --record gave
    went_to: str | None = None  # the name that it was written under, which differs if that file had to be kept


class SavedSettling(BaseModel):
    """What a run until settled has seen before the checkpoint's generation."""

    populations: list[Annotated[int, Field(ge=0, lt=1 << 63)]]  # the latest
    lifespan: int | None = None  # if it ended there
    by_proof: bool = False  # Ferment 0.1 guessed the lifespan, and counted a table's states alike


class RunProgress(BaseModel):
    """How far a run and its outputs have got. Checkpoints store it, so add only fields that have defaults."""

    steps: int | None = None  # as the command gave them
    in_place: bool = False  # whether the checkpoint was the run's SOURCE too
    done: bool = False  # whether the run came to its end, and wrote all that it should
    rows: SavedRows | None = None
    pictures: SavedPictures | None = None
    settling: SavedSettling | None = None
    states: list[tuple[Hexadecimal, str]] | None = None  # the latest of a model file's run until settled, as hashes
    condition: str = ""  # that the run stops at, and that did not hold before the checkpoint's generation
    fault: str = ""  # the run's first warning of invalid cells


class Output:
    """One file that a run writes. A method that raises FermentError ends this output, and no other."""

    wants_stops = False  # whether the run must stop for it every so many generations
    only_counts = False  # whether it does no more at a stop than add to a RowQueue
    holds_history = False  # whether it holds earlier generations, which a run that resumes after them cannot make again
    may_retry = False  # whether it has lost nothing when `before_checkpoint` fails

    def at_stop(self) -> None:
        """Add the present generation."""

    def catch_up(self) -> None:
        """Wait for what `at_stop` has queued. It comes before `before_checkpoint` and `finish`."""

    def before_checkpoint(self, progress: RunProgress) -> None:
        """Put on disk what a resumed run could not make up, and note it."""

    def finish(self, progress: RunProgress) -> None:
        """Write the file, and note how a resumed run can know it."""

    def close(self) -> None:
        """Let go of everything. A file that is not finished stays as it was."""


def put_in_place(write: Callable[[], object]) -> str | None:
    """Call a function that writes a file. Returns the name it got instead, if another program has the file open."""
    try:
        write()
    except FileInUse as error:
        warn(str(error))
        return error.saved_as.name
    return None


def where_saved(path: Path, saved_as: str | None) -> Path:
    """Return the file that `put_in_place` wrote, unless the user has since moved it to `path`."""
    if saved_as and (beside := real_path(path).parent / Path(saved_as).name).is_file():
        return beside
    return path
