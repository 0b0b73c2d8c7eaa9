"""The statistics of the run on screen, as a CSV file."""

from pathlib import Path

from ferment.app.undo.timeline import Timeline
from ferment.formats.csv_rows import csv_line
from ferment.util.errors import BadInput
from ferment.util.files import atomic_write
from ferment.util.paths import format_suffix


def export_statistics(timeline: Timeline, path: Path) -> None:
    """Write every generation that was counted. After a rewind that includes later ones, as on the plots."""
    if format_suffix(path) != ".csv":
        raise BadInput(f"{path}: the name must end in .csv.")
    counted = timeline.trace.samples
    last = None if timeline.rewound else timeline.row_key
    columns = dict.fromkeys(name for row in counted.rows(last) for name in row)  # a reloaded model may bring new ones
    with atomic_write(path) as file:
        file.write(csv_line(columns))
        file.writelines(csv_line(map(row.get, columns)) for row in counted.rows(last))
