"""Rows of statistics along history, in a temporary database, so that a long run takes no more memory."""

import itertools
import pickle
import sqlite3
import weakref
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

from ferment.core.model.fields import Stats
from ferment.util.errors import FermentError
from ferment.util.future import Future

_log_numbers = itertools.count()
_abandoned: list[int] = []  # logs whose rows are still to be deleted


class RowKey(NamedTuple):
    """Orders rows along history. Unlike a HistoryPosition, it keeps its meaning when the past is dropped."""

    segment: int  # its `number`
    generation: int


class RowLog:
    def __init__(self) -> None:
        self._number = next(_log_numbers)
        self._last = RowKey(-1, 0)  # no row lies beyond it
        self._waiting: deque[tuple[RowKey, Future[Stats]]] = deque()
        self._names: dict[tuple[str, ...], int] = {}  # each set of columns, and the number that stands for it
        self._failure = ""
        weakref.finalize(self, _abandoned.append, self._number)

    def add(self, key: RowKey, row: Future[Stats]) -> None:
        """Queue a row that may still be on the GPU. If it turns out empty, it is left out."""
        self._waiting.append((key, row))
        self._last = max(self._last, key)

    def collect(self) -> None:
        """Store the rows that have come back from the GPU. A failure is reported only to those who read."""
        records = []
        while self._waiting and self._waiting[0][1].ready():
            key, future = self._waiting.popleft()
            if row := future.get():
                names = self._names.setdefault(tuple(row), len(self._names))
                records.append((self._number, *_columns(key), pickle.dumps((names, *row.values()))))
        if records:
            with self._writing() as database:
                while _abandoned:
                    database.execute("DELETE FROM rows WHERE log = ?", [_abandoned.pop()])
                database.executemany("REPLACE INTO rows VALUES (?, ?, ?, ?)", records)

    def drop_after(self, key: RowKey) -> None:
        if self._last > key:
            self._last = key
            self._waiting = deque(each for each in self._waiting if each[0] <= key)
            with self._writing() as database:
                query = "DELETE FROM rows WHERE log = ? AND (segment, generation) > (?, ?)"
                database.execute(query, (self._number, *_columns(key)))

    def rows(self, last: RowKey | None = None) -> Iterator[Stats]:
        """Yield one row for each generation, up to `last`. Where an edit left two, the later is given."""
        if self._failure:
            raise FermentError(
                f"This run's statistics could not all be kept: {self._failure}. Make room for temporary files."
            )
        query = """SELECT generation, row FROM rows WHERE log = ? AND (segment, generation) <= (?, ?)
            ORDER BY segment, generation"""
        found = _database().execute(query, (self._number, *_columns(last or self._last)))
        for _, records in itertools.groupby(found, key=lambda record: record[0]):
            names, *values = pickle.loads(deque(records, maxlen=1)[0][1])
            yield dict(zip(list(self._names)[names], values, strict=True))

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        try:
            with _database() as database:
                yield database
        except sqlite3.Error as error:
            self._failure = str(error)


def _columns(key: RowKey) -> tuple[int, int]:
    return key.segment, key.generation - 1  # the last generation is one more than SQLite's largest integer


@cache
def _database() -> sqlite3.Connection:
    database = sqlite3.connect("")  # with no name, what outgrows its cache goes to a file that the system deletes
    database.execute("CREATE TABLE rows (log, segment, generation, row, PRIMARY KEY (log, segment, generation))")
    return database
