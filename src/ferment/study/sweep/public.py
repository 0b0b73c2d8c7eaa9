"""`ferment.sweep`: an experiment from Python, with its runs as arrays."""

from collections.abc import Mapping
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ferment.formats.csv_rows import unguarded
from ferment.geometry.grid import whole
from ferment.study.sweep.folder import RUNS, Folder
from ferment.study.sweep.measuring import TEXT, Measure
from ferment.study.sweep.sweeper import Sweeper
from ferment.util.errors import BadInput, FermentError, warn
from ferment.util.paths import as_path

BOOLS = {"True": True, "False": False}


def sweep(
    file: str | PathLike[str] | Mapping[str, Any],
    out: str | PathLike[str] = "results",
    measure: Measure | None = None,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    engine: str | None = None,
    rule_folder: str | PathLike[str] | None = None,
) -> dict[str, NDArray[Any]]:
    """Run or resume an experiment, as `ferment sweep` does. It needs the `sweep` extra.

    A run that fails is recorded with its error, and gives a FermentWarning. If all fail, that is a FermentError.

    Args:
        file: The path of a sweep file, the name of a built-in one, or a dict with a file's keys, in which a range or
            an array may stand for a list. docs/sweeps.md gives the format.
        out: The folder for runs.csv, summary.csv and report.html. The runs that it already holds are kept.
        measure: A function that a worker calls with each run's `World`, at its end. It returns a dict of further
            columns, each a number, string, bool or None.
        workers: How many local processes to start. By default there is one for each graphics card.
            With no card there is one for each core, up to 8.
        scheduler: The address of a Dask scheduler whose workers to use, in place of local ones.
        engine: "gpu" or "reference". By default it is the file's, or else "gpu".
        rule_folder: A folder in which to look for .rule files, in place of the one that the file names.

    Returns:
        runs.csv, as an array [run] for each column, sorted by point and then by replicate. `pandas.DataFrame` takes
            this. A number that a run lacks is NaN, but statistics that can be None have dtype object.
    """
    if measure is not None and not callable(measure):
        raise BadInput(f"measure must be a function that takes a world, not {type(measure).__name__}.")
    if workers is not None and scheduler is not None:
        raise BadInput("workers starts a local cluster and scheduler uses an existing one. Give one of them.")
    count = None if workers is None else whole(workers, "workers", 1, 1024)
    folder = Sweeper(count, scheduler, rule_folder=rule_folder).run(file, as_path(out), engine, measure)
    runs = as_arrays(folder)
    if folder.failed:
        first = next(filter(None, runs["error"]))
        news = f"{folder.failed:,} of {folder.done:,} runs failed, and are so marked in {folder.path / RUNS}"
        if folder.failed == folder.done:
            raise FermentError(f"{news}. The first: {first}")
        warn(f"{news}. The first: {first}")
    return runs


def as_arrays(folder: Folder) -> dict[str, NDArray[Any]]:
    """Read a folder's runs.csv as an array for each column."""
    plan = folder.plan
    statistics = plan.model.all_statistics
    texts = {"outcome", "error", *folder.measured(TEXT)}
    texts |= {name for name, value in plan.columns_of(1).items() if isinstance(value, str)}
    texts |= {f"final_{each.name}" for each in statistics if each.type is str}
    optional = {f"final_{each.name}" for each in statistics if each.optional}
    columns: dict[str, list[Any]] = {name: [] for name in folder.columns}
    for point in range(1, len(plan.cases) + 1):
        for row in folder.rows(point):
            for name, text in row.items():
                if name in optional and not text:
                    columns[name].append(None)
                else:
                    columns[name].append(unguarded(text) if name in texts else _value(text))
    return {name: np.array(values, object if name in optional else None) for name, values in columns.items()}


def _value(text: str) -> Any:
    """Parse a bool or a number from runs.csv. A value that a run lacks becomes NaN."""
    if text in BOOLS:
        return BOOLS[text]
    try:
        return int(text) if text.lstrip("-").isdecimal() else float(text or "nan")
    except ValueError:  # in a column that the user has added to the file
        return text
