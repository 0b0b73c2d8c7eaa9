"""A run's statistics over time, as a CSV file that is always whole."""

import csv
import hashlib
import io
import shutil
import sys
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO

from ferment.core.model.fields import Stats
from ferment.core.simulation.series import RowQueue
from ferment.core.simulation.simulation import Simulation
from ferment.formats.csv_rows import guarded, undated, unguarded
from ferment.study.outputs.output import Output, RunProgress, SavedRows, put_in_place, where_saved
from ferment.util.errors import BadInput, FermentError, warn
from ferment.util.files import atomic_write, is_stream, writing_to
from ferment.util.text import read_file

Row = dict[str, str]
CONSTANT = ("model", "seed", "rule")  # over a run, unless an event sets it


class StatsOutput(Output):
    """The output of --stats. Rows gather in a temporary file, which is copied into place at checkpoints and the end."""

    wants_stops = holds_history = only_counts = True

    def __init__(self, path: Path, simulation: Simulation) -> None:
        self._path = path
        self._simulation = simulation
        self.may_retry = not is_stream(path)
        self._stream: IO[str] | None = None
        self._open_stream = ExitStack()
        statistics = simulation.model.all_statistics
        self._texts = [each.name for each in statistics if each.type is str]
        # A spreadsheet that saves the file again rounds its fractions, so those do not identify a run.
        self._exact = [each.name for each in statistics if each.type is not float]
        self._optional = {each.name for each in statistics if each.optional}
        self._digest = hashlib.sha256()  # of all rows but the last
        self._last: Row | None = None
        self._queue = RowQueue(simulation, lambda stats: self._add(_as_row(stats)))
        with writing_to(path):
            self._spool = tempfile.TemporaryFile("w+", encoding="utf-8", newline="")  # noqa: SIM115
        self._writer = csv.DictWriter(self._spool, [each.name for each in statistics])
        self._writer.writeheader()

    def resume(self, stored: SavedRows | None, first: Stats | None, every: int) -> None:
        """Keep the rows from before the checkpoint, if they are this run's. `first` is its start, if known."""
        generation = self._simulation.generation
        if is_stream(self._path):
            return
        path = where_saved(self._path, stored.saved_as if stored else None)
        if not path.exists():
            warn(f"{self._path}: rows from before generation {generation} are missing, and cannot be made up.")
            return
        file = io.TextIOWrapper(io.BytesIO(read_file(path, sys.maxsize)), "utf-8-sig", newline="")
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
            self._queue.add()

    def catch_up(self) -> None:
        with writing_to(self._path):
            self._queue.flush()

    def before_checkpoint(self, progress: RunProgress) -> None:
        digest = self._digest.copy()
        if self._last and int(self._last["generation"]) < self._simulation.generation:
            digest.update(_digest_input(self._last, self._exact))
        saved_as = put_in_place(self._send if is_stream(self._path) else self._replace_file)
        progress.rows = SavedRows(columns=self._exact, digest=digest.hexdigest(), saved_as=saved_as)

    def finish(self, progress: RunProgress) -> None:
        self.before_checkpoint(progress)
        self._open_stream.close()

    def close(self) -> None:
        with suppress(OSError, FermentError), self._open_stream:  # from flushing rows that have already failed
            self._spool.close()

    def _replace_file(self) -> None:
        with atomic_write(self._path, text=True) as file:
            self._copy_to(file)

    def _send(self) -> None:
        """Write the new rows to a pipe or a device, which must get each row only once."""
        self._stream = self._stream or self._open_stream.enter_context(atomic_write(self._path, text=True))
        with writing_to(self._path):
            self._copy_to(self._stream)
            self._stream.flush()
            self._spool.seek(0)
            self._spool.truncate()

    def _copy_to(self, file: IO[str]) -> None:
        self._spool.seek(0)
        try:
            shutil.copyfileobj(self._spool, file)
        finally:
            self._spool.seek(0, io.SEEK_END)

    def _add(self, row: Row) -> None:
        self._writer.writerow(row | {name: guarded(row[name]) for name in self._texts if name in row})
        if self._last:
            self._digest.update(_digest_input(self._last, self._exact))
        self._last = row

    def _keep(self, rows: Iterable[Row], stored: SavedRows | None, first: Stats | None) -> int:
        """Keep the rows from before the checkpoint, and return the last generation in the file.

        Raises ValueError if the rows are another run's.
        """
        now = _as_row(self._simulation.stats())
        digest = hashlib.sha256()
        generation = 0
        # A checkpoint may have no digest, and then the rows are held against what is known of the run.
        known = {row["generation"]: row for row in (now, _as_row(first) if first else now)}
        set_by_events = {name for event in self._simulation.script.events for name in event.values}
        constant = {name: now[name] for name in CONSTANT if name in now and name not in set_by_events}
        for written in rows:
            row = {name: undated(unguarded(text)) for name, text in written.items()}
            if not stored and not self._agrees(row, known.get(row["generation"], constant)):
                raise ValueError
            generation = int(row["generation"])
            if generation < self._simulation.generation:
                digest.update(_digest_input(row, stored.columns if stored else []))
                self._add(row | {name: unguarded(guarded(row[name])) for name in self._texts if name in row})
        if stored and stored.digest != digest.hexdigest():
            raise ValueError
        return generation

    def _agrees(self, row: Row, expected: Row) -> bool:
        # A row that an earlier release wrote is blank in the columns added since.
        given = [name for name in self._exact if name in expected and (row.get(name) or name in self._optional)]
        return all(row.get(name, "") == expected[name] for name in given)


def _as_row(stats: Stats) -> Row:
    """Return statistics as the text that they read back as from the file."""
    cells = {name: unguarded(guarded(value)) if isinstance(value, str) else value for name, value in stats.items()}
    return {name: "" if value is None else str(value) for name, value in cells.items()}


def _digest_input(row: Row, columns: list[str]) -> bytes:
    return (",".join(row.get(name, "") for name in columns) + "\n").encode()
