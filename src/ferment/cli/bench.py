import itertools
import json
from typing import Annotated

import typer

from ferment.cli.options import Json
from ferment.cli.terminal import progress_bar, show, show_fields
from ferment.study.bench.case import picked_keys
from ferment.study.bench.run import Benchmark, all_cases
from ferment.util.errors import FermentError


def bench(
    rows: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="ROW", help="The rows to run, as --list names them. With none, all.", show_default=False
        ),
    ] = None,
    full: Annotated[
        bool, typer.Option("--full", help="Run the long benchmark: fixed sizes, targets and first runs.")
    ] = False,
    list_rows: Annotated[bool, typer.Option("--list", help="Name the rows, and run none.")] = False,
    as_json: Json = False,
) -> None:
    """Measure the speed of every rule family, and check the results. It takes about three minutes."""
    cases = all_cases(full=full)
    keys = picked_keys(cases, rows or [])
    if list_rows:
        names = {case.key: case.name for case in cases if case.key in keys}
        show(json.dumps(names)) if as_json else show_fields(names)
        return
    benchmark = Benchmark(keys, full=full)
    ticks = itertools.count(1)
    with progress_bar("Measuring. Leave the machine idle.", benchmark.turns) as show_progress:
        benchmark.run(lambda: show_progress(next(ticks)))
    report = benchmark.report
    show(json.dumps(report.as_json()) if as_json else report.as_text())
    if report.wrong:
        raise FermentError(f'wrong results {report.wrong}. Run "ferment doctor", and update the driver.')
    if report.interrupted:
        raise FermentError("the benchmark was interrupted.")
