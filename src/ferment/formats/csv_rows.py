"""CSV that a spreadsheet opens as it was meant."""

import csv
import io
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ferment.util.errors import printable
from ferment.util.files import atomic_write

FORMULAS = ("=", "+", "-", "@")  # how they start


def undated(text: str) -> str:
    """Respell a rule such as 12/3/4, which a spreadsheet would take for a date, as B3/S12/C4."""
    return re.sub(r"^([0-9]+)/([0-9]+)/([0-9]+)$", r"B\2/S\1/C\3", text)


def csv_line(values: Iterable[Any]) -> bytes:
    """Return a row, with each string guarded."""
    return plain_csv_line(guarded(value) if isinstance(value, str) else value for value in values)


def plain_csv_line(values: Iterable[Any]) -> bytes:
    """Return a row with no guards added, for values that were read from such a file and already have them."""
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(values)
    return line.getvalue().encode()


def write_csv(path: Path, rows: list[Mapping[str, Any]]) -> None:
    with atomic_write(path) as file:
        file.write(csv_line(rows[0]))
        file.writelines(csv_line(row.values()) for row in rows)


def guarded(text: str) -> str:
    """Return a text on one line, in a form that a spreadsheet takes for neither a formula nor a date."""
    text = undated(printable(re.sub(r"[ \t\r\n]+", " ", text).strip()))
    return f"'{text}" if text.startswith(FORMULAS) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and text[1:].startswith(FORMULAS) else text
