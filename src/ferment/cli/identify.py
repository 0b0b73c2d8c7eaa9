import json
from contextlib import closing
from dataclasses import asdict
from typing import Annotated

import typer

from ferment.cli.options import Json, Request, opens_a_world
from ferment.cli.terminal import progress_bar, show, show_fields, tell
from ferment.sources import start
from ferment.study.settling import identify as study
from ferment.util.errors import BadInput
from ferment.util.work import finish, map_yields


@opens_a_world
def identify(
    request: Request,
    steps: Annotated[
        int, typer.Option(min=0, metavar="N", help="Generations to wait for a repeat.")
    ] = study.DEFAULT_STEPS,
    as_json: Json = False,
) -> None:
    """Say whether a pattern is a still life, an oscillator or a spaceship, or dies, and how long it lives."""
    if request.source is None and request.options.size is None:
        raise BadInput("identify needs a SOURCE, such as a pattern file or glider.")
    with closing(start(request.spec())) as simulation, progress_bar("Watching", steps) as show_progress:
        identity = finish(map_yields(study.identify(simulation, steps), show_progress))
    if as_json:
        show(json.dumps(asdict(identity)))
        return
    show_fields(asdict(identity))
    if identity.kind == "unsettled" and identity.lifespan is not None:
        tell(f'{identity} The whole does not, as when spaceships escape. "ferment census" counts its objects.')
    elif identity.kind == "unsettled":
        tell(f"It did not repeat as a whole within {steps} generations. --steps waits longer.")
