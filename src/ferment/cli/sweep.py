from pathlib import Path
from typing import Annotated

import typer

from ferment.cli.options import RuleFolder
from ferment.cli.terminal import progress_bar, show, tell
from ferment.study.sweep.folder import RUNS
from ferment.study.sweep.sweeper import Sweeper
from ferment.util.errors import BadInput, FermentError
from ferment.util.paths import as_path
from ferment.util.signals import interruption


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
    rule_folder: RuleFolder = None,
) -> None:
    """Run an experiment over many seeds, and write its tables and a report."""
    if workers and scheduler is not None:
        raise BadInput("--workers starts a local cluster and --scheduler uses an existing one. Give one of them.")
    with interruption() as interrupted:  # from the start, as an import can swallow a KeyboardInterrupt
        folder = Sweeper(workers, scheduler, interrupted.is_set, tell, progress_bar, _announce, rule_folder).run(
            file, out, engine
        )
    total = folder.plan.total
    if folder.done < total:
        tell(f"Interrupted after {folder.done:,} of {total:,} runs. The same command resumes.")
        raise typer.Exit(1)
    if folder.failed:
        raise FermentError(
            f"{folder.failed:,} of {total:,} runs failed; {out / RUNS} gives their errors. "
            "To try them again, delete their rows and repeat the command."
        )


def _announce(report: Path, finding: str) -> None:
    tell(finding)  # so that standard output is only the path, which a script can open
    show(report)
