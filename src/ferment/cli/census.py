import json
from contextlib import ExitStack, closing
from typing import Annotated

import typer

from ferment.cli.options import Json, Request, opens_a_world
from ferment.cli.terminal import progress_bar, show, tell
from ferment.core.simulation.runner import Runner
from ferment.core.simulation.simulation import Simulation
from ferment.sources import start
from ferment.study.census.names import UNSETTLED, name_of
from ferment.study.census.objects import find_objects, require_countable, tally
from ferment.study.settling.detector import MAX_STEPS, SettleDetector
from ferment.util.errors import counted
from ferment.util.work import finish, map_yields


@opens_a_world
def census(
    request: Request,
    steps: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Count after N generations, and not once it has settled.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Count the objects that a pattern or a soup leaves, by apgcode and name."""
    spec = request.spec()
    with closing(start(spec)) as simulation:
        require_countable(simulation)
        if spec.random and spec.drawn_seed:
            tell(f"The seed is {spec.setup.seed}.")
        detector = _run(simulation, steps)
        with progress_bar("Counting", 100) as show_progress:
            counts = tally(finish(map_yields(find_objects(simulation), show_progress)))
        rule = simulation.parameters.parsed_rule
        news = f"{counted(sum(counts.values()) - counts.get(UNSETTLED, 0), 'object')}"
        news += f" at generation {simulation.generation:,}."
    if as_json:
        show(json.dumps(counts))
    elif counts:
        names = {code: name_of(code, rule) for code in counts}
        digits, letters = len(f"{max(counts.values()):,}"), max(map(len, names.values()))
        for code, count in counts.items():
            show(f"{count:>{digits},}  {names[code]:<{letters}}  {code}")
    if detector is None:
        tell(news)
    elif detector.ending:
        tell(f"{news} The lifespan is {detector.ending.lifespan:,}.")
    elif detector.growth and detector.growth.is_proved:
        tell(f"{news} {detector.growth.message}")
    else:
        words = detector.growth.message if detector.growth else f"It has not settled in {MAX_STEPS:,} generations."
        tell(f"{news} {words} --steps N counts at another generation.")
        raise typer.Exit(1)


def _run(simulation: Simulation, steps: int | None) -> SettleDetector | None:
    """Run for so many steps or, with None, until the world settles or grows. Returns the detector, if it used one."""
    with ExitStack() as stack:
        detector = stack.enter_context(closing(SettleDetector(simulation, for_census=True))) if steps is None else None

        def has_grown() -> bool:
            return bool(detector and detector.growth and simulation.generation >= detector.reached)

        runner = Runner(simulation, MAX_STEPS if steps is None else steps, cancelled=has_grown, detector=detector)
        show_progress = stack.enter_context(progress_bar("Running", runner.goal - runner.start))
        runner.on_progress = lambda: show_progress(simulation.generation - runner.start)
        for _ in runner.stops(None):
            pass
        if runner.size_error:
            raise runner.size_error
        return detector
