"""A run's statistics over time, as a CSV file that is always whole."""

import csv
import shutil
from pathlib import Path
from typing import IO

from ferment.core.engine import Stats
from ferment.core.errors import BadInput
from ferment.core.files import atomic_write


class Series:
    """Rows gather in `spool`, a scratch file, and `publish` puts a copy of it in place."""

    def __init__(self, path: Path, spool: IO[str], columns: list[str]) -> None:
        self._path, self._spool = path, spool
        self._writer = csv.DictWriter(spool, columns)
        self._writer.writeheader()

    def take_up(self, start: int, every: int, before: int) -> None:
        """Keep the rows that an interrupted run wrote."""
        try:
            with self._path.open(encoding="utf-8-sig", newline="") as file:
                for row in csv.DictReader(file):
                    if int(row["generation"]) < before and (int(row["generation"]) - start) % every == 0:
                        self._writer.writerow(row)
        except (OSError, KeyError, TypeError, ValueError, csv.Error):
            raise BadInput(f"{self._path}: these are not the statistics of this run. Name another file.") from None

    def add(self, stats: Stats) -> None:
        self._writer.writerow(stats)

    def publish(self) -> None:
        with atomic_write(self._path, text=True) as file:
            self._spool.seek(0)
            shutil.copyfileobj(self._spool, file)
