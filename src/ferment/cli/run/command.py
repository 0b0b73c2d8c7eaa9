import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from ferment.cli.options import Json, Request, opens_a_world
from ferment.cli.run.plan import RunPlan
from ferment.cli.run.until import Until, read_condition
from ferment.cli.run.watch import watching
from ferment.cli.terminal import progress_bar, show, show_fields, tell
from ferment.core.model.conditions import SETTLED, means_settled
from ferment.core.simulation.runner import Runner
from ferment.geometry.grid import parse_size
from ferment.models.cellwise.files import has_earlier_text
from ferment.sources import start
from ferment.study.outputs.checkpoint import Checkpoints
from ferment.study.outputs.destinations import Destinations
from ferment.study.settling.detector import MAX_STEPS
from ferment.util.errors import BadInput, at, counted, warn
from ferment.util.paths import as_path
from ferment.util.signals import interruption
from ferment.view.film_files import check_fps, is_video
from ferment.view.palette import Look
from ferment.view.video_settings import DEFAULT_FPS, VideoSettings

DEFAULT_FRAME = "640x640"
MAX_NOTES = 20


def _file(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, parser=as_path)


@opens_a_world
def run(
    request: Request,
    steps: Annotated[int | None, typer.Option(min=0, metavar="N", help="Generations to run, at most.")] = None,
    until: Annotated[
        str | None,
        typer.Option(metavar="CONDITION", help='Stop once this holds, such as "population < 100", or "settled".'),
    ] = None,
    until_settled: Annotated[
        bool, typer.Option("--until-settled", help="As --until settled: stop once it has, and report its lifespan.")
    ] = False,
    out: Annotated[
        Path | None, _file("FILE", "Save the last generation: .ferment, .rle, .mc, .cells, .lif, .npy or .npz.")
    ] = None,
    stats: Annotated[Path | None, _file("FILE.csv", "Write the statistics over time.")] = None,
    record: Annotated[Path | None, _file("FILE", "Record a .gif, .mp4 or .html, or the last picture as .png.")] = None,
    every: Annotated[
        int | None, typer.Option(min=1, metavar="K", help="Generations between rows and pictures; 1 if not given.")
    ] = None,
    frame: Annotated[str, typer.Option(metavar="WxH|N", help="The size of --record's pictures.")] = DEFAULT_FRAME,
    look: Annotated[str, typer.Option(metavar="WORDS", help="Of pictures, such as light,ember,trails,no-glow.")] = "",
    watch: Annotated[bool, typer.Option("--watch", help="Draw in the terminal; with --every, slowly.")] = False,
    checkpoint: Annotated[Path | None, _file("FILE", "Save here now and then. The same command resumes.")] = None,
    past_outcome: Annotated[bool, typer.Option("--past-outcome", help="Run on after the outcome.")] = False,
    as_json: Json = False,
    fps: Annotated[int, typer.Option(min=1, metavar="N", help="Pictures a second, in --record's video.")] = DEFAULT_FPS,
    caption: Annotated[bool, typer.Option("--caption", help="Write the generation and legend on --record.")] = False,
) -> None:
    """Run a world with no window, for N steps or until its outcome. Ctrl-C stops early and still writes the results."""
    if until_settled and until is not None and not means_settled(until):
        raise BadInput("a run stops at a condition or once it has settled. Give --until or --until-settled, not both.")
    until = SETTLED if until_settled else until
    if steps is None and until is None:
        raise BadInput('run needs --steps N, or --until with "settled" or a condition.')
    steps = MAX_STEPS if steps is None else steps
    files = Destinations(out, stats, record, checkpoint)
    files.check()
    with ExitStack() as stack:
        stack.enter_context(files.claimed())
        checkpoints = Checkpoints(checkpoint, steps) if checkpoint else None
        with checkpoints.under_stored_text() if checkpoints else nullcontext():
            spec = request.spec()
        files.refuse_overwriting_source(spec)
        condition = read_condition(until, spec.model)
        with at("--look"):
            style = Look.parse(look, spec.model.appearance.views(spec.setup.parameters))
        with at("--frame"):
            video = VideoSettings(parse_size(frame), fps, caption)
        if record:
            with at("--fps"):
                check_fps(record, fps)
        for unused, needed in (
            (every and not (stats or record or watch), "--every does nothing without --stats, --record or --watch."),
            (look and not (record or watch), "--look does nothing without --record or --watch."),
            (frame != DEFAULT_FRAME and not record, "--frame does nothing without --record."),
            (caption and not record, "--caption does nothing without --record."),
            (
                fps != DEFAULT_FPS and not (record and is_video(record)),
                "--fps does nothing without a film to --record.",
            ),
        ):
            if unused:
                warn(needed)

        simulation = stack.enter_context(closing(checkpoints.open(spec, condition) if checkpoints else start(spec)))
        simulation.about = spec.about  # which a checkpoint does not hold
        cancelled = stack.enter_context(interruption()).is_set
        first = checkpoints.start if checkpoints else None
        end = stack.enter_context(closing(Until.of(until, condition, simulation, spec, checkpoints)))
        runner = Runner(
            simulation,
            steps,
            past_outcome=past_outcome,
            cancelled=cancelled,
            start=first,
            detector=end.detector,
            check=end.check,
        )
        plan = RunPlan(runner, every or 1, checkpoints, end)
        stack.enter_context(closing(plan))
        plan.add(files, video, style, source_is_out=bool(out and spec.comes_from(out)))
        _announce(runner, checkpoint)
        if spec.model.text:
            plan.on_progress.append(_invalid_cell_check(runner, plan))
        with _displays(runner, plan, replace(style, glow=False, hexagons=False) if watch else None, slowly=bool(every)):
            plan.run()
        plan.finish()
        _report(runner, end, as_json)
    if plan.failed:
        raise typer.Exit(1)


def _announce(runner: Runner, checkpoint: Path | None) -> None:
    simulation = runner.simulation
    model = simulation.model
    if simulation.generation > runner.start:
        tell(f"Resuming from {checkpoint} at generation {simulation.generation}.")
    if has_earlier_text(model):
        tell(f"The run goes on under the earlier text of {model.name} that {checkpoint} holds.")
    paints = any(event.stamps for event in simulation.script.to_come(simulation.generation))
    if (
        model.outcomes.names
        and not simulation.counts.outcome
        and model.outcomes.cannot_end(simulation.stats())
        and not paints
    ):
        warn(f"this world has no {model.outcomes.needs}, so the run will stay undecided. Try another seed or size.")


def _invalid_cell_check(runner: Runner, plan: RunPlan) -> Callable[[], None]:
    """Return a callback that counts after 1, 2, 4 ... steps, so that a model's invalid cells are reported early."""
    runner.progress_due = runner.start + 1

    def look() -> None:
        if (generation := runner.simulation.generation) >= runner.progress_due:
            runner.progress_due = 2 * generation - runner.start
            plan.catch_up()  # so that earlier counts give their warnings first
            runner.simulation.stats()

    return look


@contextmanager
def _displays(runner: Runner, plan: RunPlan, look: Look | None, *, slowly: bool) -> Iterator[None]:
    """Show the run while the block lasts: as a picture in the terminal or, with no `look`, as a progress bar."""
    if look is None:
        with progress_bar("Running", runner.goal - runner.start) as show_progress:
            plan.on_progress.append(lambda: show_progress(runner.simulation.generation - runner.start))
            yield
        return
    with watching(runner.simulation, look) as view:
        view.draw()
        if slowly:
            plan.at_stops.append(view.draw_paced)
        else:
            plan.on_progress.append(view.draw_if_due)
        yield


def _tell_events(runner: Runner) -> None:
    script = runner.simulation.script
    generation = runner.simulation.generation
    notes = [event for event in script.applied(generation) if event.note and event.step >= runner.start]
    for event in notes[-MAX_NOTES:]:
        tell(f"Step {event.step:,}: {event.note}")
    if to_come := script.to_come(generation):
        tell(f"The run ended before {counted(len(to_come), 'event')}, from step {to_come[0].step:,} on.")


def _report(runner: Runner, until: Until, as_json: bool) -> None:
    simulation = runner.simulation
    result = simulation.stats()
    for name, value in {**until.results(runner), "seconds": runner.seconds}.items():
        result.setdefault(name, value)  # a model's own count may have the name
    if as_json:
        show(json.dumps(result))
    else:
        show_fields(result)
    _tell_events(runner)
    for remark in filter(None, (simulation.model.outcomes.caveat(result), simulation.model.outcomes.verdict(result))):
        tell(remark)
    for remark in until.remarks(runner):
        tell(remark)
    if runner.size_error:
        raise runner.size_error
    if not runner.finished:
        tell(f"Interrupted at generation {simulation.generation} of {runner.goal}. The results go that far.")
        raise typer.Exit(1)
