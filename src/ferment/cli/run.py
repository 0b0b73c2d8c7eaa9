import csv
import json
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from ferment.cli.options import Json, Request, opens_a_world
from ferment.cli.terminal import interruption, progress_bar, show_fields, tell
from ferment.core.errors import BadInput
from ferment.core.files import atomic_write, require_writable
from ferment.core.simulation import Simulation
from ferment.formats.files import check_destination
from ferment.study.runner import Runner
from ferment.world import World

Observer = Callable[[], object]


@opens_a_world
def run(
    request: Request,
    steps: Annotated[int, typer.Option(min=0, metavar="N", help="Generations to run.")],
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the last generation.")] = None,
    stats: Annotated[Path | None, typer.Option(metavar="FILE.csv", help="Write the statistics over time.")] = None,
    every: Annotated[int, typer.Option(min=1, metavar="K", help="Generations between rows of --stats.")] = 1,
    past_outcome: Annotated[bool, typer.Option("--past-outcome", help="Run on after the outcome.")] = False,
    as_json: Json = False,
) -> None:
    """Run a world with no window, for N steps or until its outcome. Ctrl-C stops early and still writes the results."""
    _check_outputs(out, stats)
    with World(request.recipe()) as world, interruption() as interrupted:
        simulation = world._simulation
        start = world.generation
        with ExitStack() as stack:
            show_progress = stack.enter_context(progress_bar("Running", steps))
            observers = [_stats_writer(simulation, stats, stack)] if stats else []
            runner = Runner(simulation, steps, past_outcome=past_outcome, cancelled=interrupted.is_set)
            runner.on_progress = lambda: show_progress(world.generation - start)
            for _ in runner.stops(every if observers else None):
                for observe in observers:
                    observe()
        if out:
            world.save(out)
        result = {**world.stats(), "seconds": runner.seconds}
        if as_json:
            print(json.dumps(result))
        else:
            show_fields(result)
        if verdict := simulation.model.verdict(result):
            tell(verdict)
        if runner.obstacle:
            raise runner.obstacle
        if not runner.finished:
            tell(f"Interrupted at generation {world.generation} of {start + steps}. The results go that far.")
            raise typer.Exit(1)


def _check_outputs(out: Path | None, *others: Path | None) -> None:
    if out:
        check_destination(out)
    paths = [path for path in (out, *others) if path]
    for number, path in enumerate(paths):
        require_writable(path)
        if path.resolve() in (earlier.resolve() for earlier in paths[:number]):
            raise BadInput(f"{path}: two outputs would go to this one file. Give each its own name.")


def _stats_writer(simulation: Simulation, path: Path, stack: ExitStack) -> Observer:
    writer = csv.DictWriter(stack.enter_context(atomic_write(path, text=True)), list(simulation.stats()))
    writer.writeheader()
    return lambda: writer.writerow(simulation.stats())
