"""What all outputs have in common, and what a checkpoint remembers of them."""

from typing import Annotated

from pydantic import BaseModel, Field


class Rows(BaseModel):
    """The rows of statistics from before the checkpoint's generation."""

    columns: list[str]  # those that the digest covers
    digest: str


class Pictures(BaseModel):
    """A recording that ends at the checkpoint's generation."""

    count: int
    size: str
    digest: str  # of the file


class Settling(BaseModel):
    """What a run until settled has seen before the checkpoint's generation."""

    populations: list[Annotated[int, Field(ge=0, lt=1 << 63)]]  # the latest
    lifespan: int | None = None  # if it ended there


class Progress(BaseModel):
    """Stored in checkpoints, so add only fields that have defaults."""

    steps: int | None = None  # as the command gave them
    in_place: bool = False  # whether the checkpoint was the run's SOURCE too
    done: bool = False  # whether the run came to its end, and wrote all that it should
    rows: Rows | None = None
    pictures: Pictures | None = None
    settling: Settling | None = None


class Output:
    """A method that raises FermentError ends this output, and no other."""

    wants_stops = False  # whether the run must stop for it every so many generations

    def at_stop(self) -> None:
        pass

    def before_checkpoint(self, progress: Progress) -> None:
        """Put on disk what a resumed run could not make up, and note it."""

    def finish(self, progress: Progress) -> None:
        """Write the file, and note how a resumed run can know it."""

    def close(self) -> None:
        """Let go of everything. A file that is not finished stays as it was."""
