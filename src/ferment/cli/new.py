from pathlib import Path
from typing import Annotated

import typer

from ferment.cli.terminal import tell
from ferment.models.cellwise.files import STARTER, built_in_models, write_new_model
from ferment.models.cellwise.model import SUFFIX
from ferment.sources import Options, from_source
from ferment.util.errors import BadInput
from ferment.util.paths import as_path


def new(
    file: Annotated[Path, typer.Argument(metavar="FILE.glsl", parser=as_path, help="The file to write.")],
    source: Annotated[
        str, typer.Option("--from", metavar="NAME", help="A built-in model, or a snapshot of any model file.")
    ] = STARTER,
) -> None:
    """Write a model of your own to start from."""
    spec = from_source(STARTER if source == "life" else source, Options())
    model = spec.model
    if not model.text:
        raise BadInput(f"--from {source}: {model.title} is no model file. These are: {', '.join(built_in_models())}.")
    path = file if file.suffix or file.is_dir() else file.with_name(file.name + SUFFIX)
    write_new_model(path, model.text, spec.setup.parameters)
    tell(f'Wrote {path}. Run "ferment {path}", then edit it there or anywhere else. Saving reloads it.')
