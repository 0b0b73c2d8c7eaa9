"""Where a run's outputs go, checked before the world is made."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from ferment.core import document
from ferment.core.world_spec import WorldSpec
from ferment.formats.files import check_destination
from ferment.formats.patterns.registry import WRITABLE
from ferment.formats.snapshot import snapshot
from ferment.models.cellwise import model
from ferment.sources import lost_by_replacing
from ferment.util.errors import BadInput, warn
from ferment.util.files import is_stream, require_writable
from ferment.util.locks import claim
from ferment.util.paths import format_suffix, real_path
from ferment.view.film_files import RECORDED, check_recording

RESERVED = {*WRITABLE, *document.SUFFIXES, snapshot.SUFFIX, model.SUFFIX}
NOT_CSV = (
    ".tsv",
    ".xls",
    ".xlsx",
    ".ods",
    ".parquet",
    ".npy",
    ".npz",
    ".zip",
    ".bz2",
    ".xz",
    ".zst",
    *RECORDED,
)


@dataclass(frozen=True)
class Destinations:
    out: Path | None
    stats: Path | None
    record: Path | None
    checkpoint: Path | None

    @property
    def paths(self) -> list[Path]:
        return [path for path in (self.out, self.stats, self.record, self.checkpoint) if path]

    def check(self) -> None:
        if self.out:
            check_destination(self.out)
        if self.record:
            check_recording(self.record)
        taken = set()
        for path in self.paths:
            require_writable(path)
            if real_path(path) in taken:
                raise BadInput(f"{path}: two outputs would go to this one file. Give each its own name.")
            taken.add(real_path(path))
        for given, suffix in ((self.stats, ".csv"), (self.checkpoint, snapshot.SUFFIX)):
            if given and given.suffix.lower() in RESERVED - {suffix}:
                raise BadInput(f"{given}: this name belongs to another format. End it in {suffix}.")
        if self.stats and format_suffix(self.stats) in NOT_CSV:
            warn(f"{self.stats}: statistics are written as CSV, whatever the name says. Only .gz packs them.")
        if self.checkpoint and is_stream(self.checkpoint):
            raise BadInput(f"{self.checkpoint}: a checkpoint must be a file that can be read back. Name one.")

    def refuse_overwriting_source(self, spec: WorldSpec) -> None:
        """Refuse outputs that would destroy the SOURCE. Only a later state of the world may replace it."""
        for path in (self.stats, self.record):
            if path and spec.comes_from(path) and not is_stream(path):
                raise BadInput(
                    f"{path}: this is the SOURCE or a part of it, and would be overwritten. Name another file."
                )
        if self.out and not is_stream(self.out) and (lost := lost_by_replacing(spec, self.out)):
            raise BadInput(f"{self.out}: saving the world here would destroy {lost}. Name another file for --out.")

    @contextmanager
    def claimed(self) -> Iterator[None]:
        with ExitStack() as stack:
            for path in self.paths:
                if not is_stream(path):
                    stack.enter_context(claim(path))
            yield
