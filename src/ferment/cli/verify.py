from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ferment.cli.options import Request, opens_a_world
from ferment.cli.terminal import progress_bar, show, tell
from ferment.gl.context import renderer_name
from ferment.sources import start
from ferment.study.verify import check_start, check_steps, stepper_names, with_twin
from ferment.util.paths import as_path


@opens_a_world
def verify(
    request: Request,
    steps: Annotated[int, typer.Option(min=0, metavar="N", help="Generations to compare.")] = 100,
    reference: Annotated[
        Path | None,
        typer.Option(metavar="TWIN.py", parser=as_path, help="Run this Python as a model file's reference."),
    ] = None,
) -> None:
    """Check the shaders against the numpy reference, and name the first stepper and cell that differ."""
    spec = request.spec()
    if reference:
        spec = replace(spec, model=with_twin(spec.model, reference))
    unchecked = spec.model.unchecked
    if unchecked:
        tell(f"Not compared, as the twin has no such function: {', '.join(unchecked)}.")
    with closing(start(spec.on("gpu"))) as simulation, progress_bar("Verifying", steps) as show_progress:
        difference = None if "start" in unchecked else check_start(spec, simulation.shaders)
        if not difference:
            for done, found in enumerate(check_steps(simulation, steps), 1):
                difference = found
                show_progress(done)
        steppers = stepper_names(simulation)
        about = f"{simulation.bounds.size}, seed {simulation.setup.seed}, {renderer_name()}"
    if difference:
        show(f"DIFFERENT at {difference} ({about})")
        raise typer.Exit(1)
    show(f"The GPU equals the reference for {steps} generations ({about})")
    show(f"Steppers checked: {', '.join(steppers)}")
