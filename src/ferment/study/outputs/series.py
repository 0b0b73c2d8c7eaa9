"""A run's statistics over time, as a CSV file that is always whole."""

import csv
import hashlib
import io
import shutil
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ferment.core.errors import BadInput, warn
from ferment.core.fields import Stats
from ferment.core.files import atomic_write, is_stream, writing_to
from ferment.core.simulation import Simulation
from ferment.core.text import read_file
from ferment.formats.table import undated
from ferment.study.outputs.output import Output, Progress, Rows

Row = dict[str, str]
CONSTANT = ("model", "seed", "rule")  # over a run


class Series(Output):
    """Rows gather in a spool, and a copy of it is put in place at each checkpoint and at the end."""

    wants_stops = True

    def __init__(self, path: Path, simulation: Simulation) -> None:
        self._path = path
        self._simulation = simulation
        statistics = simulation.model.all_statistics
        # A spreadsheet that saves the file again rounds its fractions, so those do not identify a run.
        self._exact = [each.name for each in statistics if each.type is not float]
        self._optional = {each.name for each in statistics if each.optional}
        self._digest = hashlib.sha256()  # of all rows but the last
        self._last: Row | None = None
        with writing_to(path):
            self._spool = tempfile.TemporaryFile("w+", encoding="utf-8", newline="")  # noqa: SIM115
        self._writer = csv.DictWriter(self._spool, [each.name for each in statistics])
        self._writer.writeheader()

    def take_up(self, stored: Rows | None, first: Stats | None, every: int) -> None:
        """Keep the rows from before the checkpoint, if they are this run's. `first` is its start, if known."""
        generation = self._simulation.generation
        if is_stream(self._path):
            return
        if not self._path.exists():
            warn(f"{self._path}: rows from before generation {generation} are missing, and cannot be made up.")
            return
        file = io.TextIOWrapper(io.BytesIO(read_file(self._path, sys.maxsize)), "utf-8-sig", newline="")
        try:
            with writing_to(self._path):
                reached = self._keep(csv.DictReader(file), stored, first)
            if not stored and reached + every < generation:  # its own rows always keep up with a checkpoint
                raise ValueError
        except (KeyError, TypeError, ValueError, csv.Error):
            cause = "these are not the statistics of the checkpoint's run"
            raise BadInput(f"{self._path}: {cause}. Name another file, or remove this one.") from None

    def at_stop(self) -> None:
        with writing_to(self._path):
            self._add(_as_row(self._simulation.stats()))

    def before_checkpoint(self, progress: Progress) -> None:
        if not is_stream(self._path):  # there, each copy would follow the last
            self.finish(progress)

    def finish(self, progress: Progress) -> None:
        digest = self._digest.copy()
        if self._last and int(self._last["generation"]) < self._simulation.generation:
            digest.update(_essence(self._last, self._exact))
        progress.rows = Rows(columns=self._exact, digest=digest.hexdigest())
        with atomic_write(self._path, text=True) as file:
            self._spool.seek(0)
            try:
                shutil.copyfileobj(self._spool, file)
            finally:
                self._spool.seek(0, io.SEEK_END)

    def close(self) -> None:
        with suppress(OSError):  # from flushing rows that have already failed
            self._spool.close()

    def _add(self, row: Row) -> None:
        self._writer.writerow(row)
        if self._last:
            self._digest.update(_essence(self._last, self._exact))
        self._last = row

    def _keep(self, rows: Iterable[Row], stored: Rows | None, first: Stats | None) -> int:
        """Returns the last generation in the file. Raises ValueError if the rows are another run's."""
        now = _as_row(self._simulation.stats())
        digest = hashlib.sha256()
        generation = 0
        # A checkpoint may have no digest, and then the rows are held against what is known of the run.
        known = {row["generation"]: row for row in (now, _as_row(first) if first else now)}
        for written in rows:
            row = {name: undated(text) for name, text in written.items()}
            expected = known.get(row["generation"]) or {name: now[name] for name in CONSTANT if name in now}
            # A row that an earlier release wrote is blank in the columns added since.
            given = [name for name in self._exact if name in expected and (row.get(name) or name in self._optional)]
            if any(row.get(name, "") != expected[name] for name in given):
                raise ValueError
            generation = int(row["generation"])
            if generation < self._simulation.generation:
                digest.update(_essence(row, stored.columns if stored else []))
                self._add(row)
        if stored and stored.digest != digest.hexdigest():
            raise ValueError
        return generation


def _as_row(stats: Stats) -> Row:
    return {name: "" if value is None else undated(str(value)) for name, value in stats.items()}


def _essence(row: Row, columns: list[str]) -> bytes:
    return (",".join(row.get(name, "") for name in columns) + "\n").encode()
