"""A sweep's results on disk. runs.csv grows a row at a time, and is what a sweep resumes from."""

import csv
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from ferment.formats.csv_rows import csv_line, guarded, plain_csv_line, write_csv
from ferment.study.sweep.manifest import Manifest
from ferment.study.sweep.measuring import BOOL, NUMBER, Measure
from ferment.study.sweep.plan import LIFESPAN, REACHED, UNDECIDED, Run, SweepPlan
from ferment.study.sweep.worker import Result
from ferment.util.errors import BadInput, FermentError
from ferment.util.files import atomic_write, make_folder, require_writable
from ferment.util.locks import claim

FAILED = "error"
FIRST_INVALID = "first invalid"  # a column that is added if any run needs it. No parameter can have this name.
MANIFEST = "manifest.json"
RUNS = "runs.csv"
SUMMARY = "summary.csv"
SENSITIVITY = "sensitivity.csv"
REPORT = "report.html"
SERIES = "series"
FIGURES = "figures"
POINTS = "points"

Row = dict[str, str]


@contextmanager
def open_folder(path: Path, plan: SweepPlan, engine: str, measure: Measure | None = None) -> Iterator["Folder"]:
    make_folder(path)
    if not (path / MANIFEST).exists():
        names = RUNS, SUMMARY, SENSITIVITY, REPORT, SERIES, FIGURES, POINTS
        taken = [path / name for name in names if (path / name).exists()]
        if taken:
            raise BadInput(f"{taken[0]} exists, and no {MANIFEST} says that a sweep made it. Name another folder.")
    require_writable(path / RUNS)
    with claim(path / RUNS, "another sweep is writing here. Wait for it, or name another folder."):
        yield Folder(path, plan, engine, measure)


class Folder:
    """An open folder of results. It knows where each finished run's row is, and holds no rows in memory."""

    def __init__(self, path: Path, plan: SweepPlan, engine: str, measure: Measure | None) -> None:
        self.path = path
        self.plan = plan
        self._runs = path / RUNS
        self.manifest = Manifest(path / MANIFEST, plan, engine, measure)
        self._leading = [*plan.columns_of(1), "replicate", "seed", "steps", "outcome"]
        if plan.file.until_settled:
            self._leading.append(LIFESPAN)
        if plan.condition:
            self._leading.append(REACHED)
        self.columns = [*self._leading, *(f"final_{each.name}" for each in plan.model.all_statistics), "error"]
        self._offsets = np.zeros((len(plan.cases), plan.file.replicates), np.int64)  # of each run's row, or 0
        self.done = self.failed = self._end = 0
        if self._runs.exists():
            self._read()

    def missing(self) -> Iterator[Run]:
        return (run for run in self.plan.runs() if not self._offsets[run.point - 1, run.replicate - 1])

    def add(self, run: Run, result: Result) -> None:
        stats = result.stats or {}
        measured = result.measured or {}
        if not self.done:  # until now the folder is free for another experiment
            self.manifest.write()
            self._rewrite(self.columns)
        if result.renderer:
            self.manifest.note(result.renderer)
        self.manifest.note_columns(measured)
        extra = {**measured, FIRST_INVALID: result.fault} if result.fault else measured
        if added := [name for name in extra if name not in self.columns]:
            self._rewrite([*(name for name in self.columns if name != "error"), *added, "error"])
        # Before the row, which says that the run is done.
        if result.picture:
            make_folder(self.path / POINTS)
            with atomic_write(self.picture_path(run.point)) as picture:
                picture.write(result.picture)
        if result.series:
            make_folder(self.path / SERIES)
            labels = {"point": run.point, "replicate": run.replicate}
            write_csv(self.series_path(run.point, run.replicate), [labels | s for s in result.series])
        row = self.plan.columns_of(run.point) | extra
        row |= {"replicate": run.replicate, "seed": run.seed, "steps": result.steps}
        if self.plan.file.until_settled:
            row[LIFESPAN] = result.lifespan
        if self.plan.condition and stats:
            row[REACHED] = self.plan.condition.holds(stats)
        outcome = stats.get("outcome") if self.plan.model.outcomes.names else None
        row |= {"outcome": FAILED if result.error else outcome or UNDECIDED, "error": result.error}
        row |= {f"final_{name}": value for name, value in stats.items()}
        line = csv_line(row.get(name) for name in self.columns)
        try:
            with self._runs.open("rb+") as file:
                file.truncate(self._end)  # of what a kill or a full disk may have left half written
                file.seek(self._end)
                file.write(line)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise FermentError(f"{self._runs}: cannot write: {error.strerror}. The same command resumes.") from None
        self._count(run.point, run.replicate, bool(result.error), len(line))

    def sort_rows(self) -> None:
        """Put the rows in order, so that the file does not depend on which worker was quicker."""
        self.manifest.write()
        columns = [name for name in self.columns if name != "name"]
        if self.plan.has_names:
            columns.insert(1, "name")
        self._rewrite(columns)

    def series_path(self, point: int, replicate: int) -> Path:
        return self.path / SERIES / f"{point}-{replicate}.csv"

    def picture_path(self, point: int) -> Path:
        return self.path / POINTS / f"{point}.png"

    def measured(self, kind: str) -> list[str]:
        """Return the columns of one kind that the user's measure has added."""
        return [name for name in self.columns if self.manifest.content["measured"].get(name) == kind]

    def rows(self, point: int) -> Iterator[Row]:
        for line in self._lines(self._offsets[point - 1]):
            yield self._parse(line)

    def _lines(self, offsets: np.ndarray) -> Iterator[bytes]:
        if offsets.any():
            with self._runs.open("rb") as file:
                for offset in offsets[offsets > 0]:
                    file.seek(offset)
                    yield file.readline()

    def _rewrite(self, columns: list[str]) -> None:
        moved = np.zeros_like(self._offsets)
        with atomic_write(self._runs) as file:
            end = file.write(csv_line(columns))
            for place, line in zip(np.flatnonzero(self._offsets), self._lines(self._offsets), strict=True):
                moved.flat[place] = end
                end += file.write(
                    line if columns == self.columns and "name" not in columns else self._as(columns, line)
                )
        self.columns = columns
        self._offsets = moved
        self._end = end

    def _as(self, columns: list[str], line: bytes) -> bytes:
        """Rewrite a row for other columns, with its point's present name. Renaming is no change to the experiment."""
        row = self._parse(line)
        row["name"] = guarded(self.plan.cases[int(row["point"]) - 1].name)
        return plain_csv_line(row.get(name, "") for name in columns)

    def _count(self, point: int, replicate: int, failed: bool, length: int) -> None:
        self._offsets[point - 1, replicate - 1] = self._end
        self.done += 1
        if failed:
            self.failed += 1
        self._end += length

    def _parse(self, line: bytes) -> Row:
        return dict(zip(self.columns, next(csv.reader([line.decode()])), strict=True))

    def _read(self) -> None:
        number = 1
        try:
            with self._runs.open("rb") as file:
                header = file.readline()
                self.columns = next(csv.reader([header.decode("utf-8-sig")]))
                self._end = len(header)
                if not {*self._leading, "final_generation", "error"} <= {*self.columns, "name"}:
                    raise ValueError
                for number, line in enumerate(file, 2):  # noqa: B007 (the message below uses it)
                    if not line.endswith(b"\n"):
                        break  # cut short by a kill
                    if line.strip():
                        self._take(self._parse(line), len(line))
                    else:
                        self._end += len(line)
        except OSError as error:
            raise BadInput(f"{self._runs}: {error.strerror}.") from None
        except (ValueError, IndexError, StopIteration, csv.Error):
            way_out = "Restore the file" if number == 1 else "Restore it, or delete the line to run it again"
            raise BadInput(f"{self._runs}, line {number}: this is not as the sweep wrote it. {way_out}.") from None

    def _take(self, row: Row, length: int) -> None:
        point, replicate = int(row["point"]), int(row["replicate"])
        fits = min(point, replicate) >= 1 and not self._offsets[point - 1, replicate - 1]
        if not fits or int(row["seed"]) != self.plan.run(point, replicate).seed:
            raise ValueError
        if row["outcome"] != FAILED:
            if row["outcome"] not in (*self.plan.model.outcomes.names, UNDECIDED):
                raise ValueError
            for name in ("steps", *(f"final_{name}" for name in self.plan.numbers)):
                float(row.get(name, 0))  # raises ValueError if it is no number
            if self.plan.file.until_settled:
                float(row[LIFESPAN] or 0)
            if self.plan.condition and row[REACHED] not in ("True", "False"):
                raise ValueError
            for name in (*self.measured(BOOL), *self.measured(NUMBER)):
                if row[name] not in ("", "True", "False"):
                    float(row[name])
        self._count(point, replicate, row["outcome"] == FAILED, length)
