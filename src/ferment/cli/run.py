import json
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import typer

from ferment.cli.options import Json, Request, opens_a_world
from ferment.cli.outputs import Outputs
from ferment.cli.terminal import interruption, show_fields, tell
from ferment.core.errors import BadInput, at
from ferment.core.files import require_writable
from ferment.core.grid import parse_size
from ferment.formats import snapshot
from ferment.formats.document import SUFFIXES
from ferment.formats.files import WRITERS, check_destination
from ferment.sources import find_file
from ferment.study.checkpoint import Checkpoints
from ferment.study.runner import Runner
from ferment.view.palette import Look
from ferment.view.recorder import check_recording
from ferment.world import World


def _file(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


@opens_a_world
def run(
    request: Request,
    steps: Annotated[int, typer.Option(min=0, metavar="N", help="Generations to run.")],
    out: Annotated[Path | None, _file("FILE", "Save the last generation: .ferment, .rle or .cells.")] = None,
    stats: Annotated[Path | None, _file("FILE.csv", "Write the statistics over time.")] = None,
    record: Annotated[Path | None, _file("FILE", "Record a .gif or .mp4, or the last picture as .png.")] = None,
    every: Annotated[
        int | None, typer.Option(min=1, metavar="K", help="Generations between rows and pictures; 1 if not given.")
    ] = None,
    frame: Annotated[str, typer.Option(metavar="WxH|N", help="The size of --record's pictures.")] = "640x640",
    look: Annotated[str, typer.Option(metavar="WORDS", help="Of pictures, such as light,ember,trails,no-glow.")] = "",
    watch: Annotated[bool, typer.Option("--watch", help="Draw in the terminal; with --every, slowly.")] = False,
    checkpoint: Annotated[Path | None, _file("FILE", "Save here now and then. The same command resumes.")] = None,
    past_outcome: Annotated[bool, typer.Option("--past-outcome", help="Run on after the outcome.")] = False,
    as_json: Json = False,
) -> None:
    """Run a world with no window, for N steps or until its outcome. Ctrl-C stops early and still writes the results."""
    _check_outputs(request.source, out, record, stats, checkpoint)
    recipe, checkpoints = request.recipe(), Checkpoints(checkpoint) if checkpoint else None
    with at("--look"):
        style = Look.parse(look, recipe.model.layers)
    with at("--frame"):
        frame_size = parse_size(frame)
    with checkpoints.open(recipe, steps) if checkpoints else World(recipe) as world, interruption() as interrupted:
        start = checkpoints.run["start"] if checkpoints else world.generation
        runner = Runner(world._simulation, steps, past_outcome=past_outcome, cancelled=interrupted.is_set, start=start)
        if world.generation > start:
            tell(
                f"Resuming from {checkpoint} at generation {world.generation}."
                + " The recording starts there." * bool(record)
            )
        with ExitStack() as stack:
            outputs = Outputs(world, runner, every, stack)
            if stats:
                outputs.add_stats(stats)
            if record:
                outputs.add_recording(record, frame_size, style)
            if watch:
                outputs.add_watch(style)
            else:
                outputs.add_progress_bar()
            outputs.run(checkpoints)
        if out:
            world.save(out)
        _report(world, runner, as_json)


def _report(world: World, runner: Runner, as_json: bool) -> None:
    result = {**world.stats(), "seconds": runner.seconds}
    if as_json:
        print(json.dumps(result))
    else:
        show_fields(result)
    if verdict := world._simulation.model.verdict(result):
        tell(verdict)
    if runner.obstacle:
        raise runner.obstacle
    if not runner.finished:
        tell(f"Interrupted at generation {world.generation} of {runner.goal}. The results go that far.")
        raise typer.Exit(1)


def _check_outputs(
    source: str | None, out: Path | None, record: Path | None, stats: Path | None, checkpoint: Path | None
) -> None:
    if out:
        check_destination(out)
    if record:
        check_recording(record)
    paths = [path for path in (out, record, stats, checkpoint) if path]
    for number, path in enumerate(paths):
        require_writable(path)
        if path.resolve() in (earlier.resolve() for earlier in paths[:number]):
            raise BadInput(f"{path}: two outputs would go to this one file. Give each its own name.")
    for given, suffix in ((stats, ".csv"), (checkpoint, snapshot.SUFFIX)):
        if given and given.suffix.lower() in {*WRITERS, *SUFFIXES, snapshot.SUFFIX} - {suffix}:
            raise BadInput(f"{given}: this name belongs to another format. End it in {suffix}.")
    for path in filter(None, (stats, record)):
        if source and path.resolve() == find_file(source).resolve():
            raise BadInput(f"{path}: this is the SOURCE, and it would be overwritten. Name another file.")
