from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ferment.cli.terminal import progress_bar, show, tell
from ferment.core.errors import BadInput, FermentError, counted, needs_extra
from ferment.core.paths import as_path, is_file
from ferment.core.signals import interruption
from ferment.formats.library import built_in
from ferment.formats.sweep import read_sweep
from ferment.sources import Options
from ferment.study.sweep.plan import Plan
from ferment.study.sweep.worker import Job

if TYPE_CHECKING:
    from ferment.study.sweep.folder import Folder


def sweep(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A sweep file, or the name of a built-in one.")],
    out: Annotated[
        Path, typer.Option(metavar="DIR", parser=as_path, help="The folder for the results. The same command resumes.")
    ],
    workers: Annotated[
        int | None, typer.Option(min=1, max=1024, metavar="N", help="Local processes; one a core, up to 8.")
    ] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Use this Dask scheduler's workers.")] = None,
    engine: Annotated[str | None, typer.Option(metavar="E", help="gpu or reference; the results are the same.")] = None,
) -> None:
    """Run an experiment over many seeds, and write its tables and a report."""
    if workers and scheduler is not None:
        raise BadInput("--workers starts a local cluster and --scheduler uses an existing one. Give one of them.")
    with interruption() as interrupted:  # from the start, as an import can swallow a KeyboardInterrupt
        path = as_path(file)
        plan = Plan(read_sweep(path if is_file(path) else built_in("sweeps").get(file, path)))
        chosen = Options.parse({"engine": engine or plan.file.engine}).engine
        job = Job(plan.source, plan.file.steps, plan.file.series, chosen)
        if not all(map(find_spec, ("distributed", "jinja2", "scipy", "matplotlib"))):
            raise needs_extra("sweep", "ferment sweep")
        from ferment.study.sweep.folder import REPORT, RUNS, open_folder

        with open_folder(out, plan, job.engine) as folder:
            if folder.done:
                tell(f"{folder.done:,} of {plan.total:,} runs are already in {out}.")
            try:
                if folder.done < plan.total and not interrupted.is_set():
                    _run(folder, job, scheduler, workers, interrupted.is_set)
            finally:
                if folder.done:
                    from ferment.study.sweep.report import write_report

                    folder.tidy()
                    write_report(folder)
                    show(out / REPORT)
    if folder.done < plan.total:
        tell(f"Interrupted after {folder.done:,} of {plan.total:,} runs. The same command resumes.")
        raise typer.Exit(1)
    if folder.failed:
        raise FermentError(
            f"{folder.failed:,} of {plan.total:,} runs failed; {out / RUNS} gives their errors. "
            "To try them again, delete their rows and repeat the command."
        )


def _run(folder: "Folder", job: Job, scheduler: str | None, workers: int | None, cancelled: Callable[[], bool]) -> None:
    from ferment.study.sweep.cluster import Dispatcher, connect, default_workers

    before = folder.done
    left = folder.plan.total - before
    workers = min(workers or default_workers(), left)
    tell(f"Running {left:,} runs on {scheduler or counted(workers, 'local worker')}.")
    with connect(scheduler, workers) as client, progress_bar("Sweeping", left) as show_progress:
        for run, result in Dispatcher(client, job, cancelled, tell).results(folder.missing()):
            folder.add(run, result)
            show_progress(folder.done - before)
