from typing import Annotated

import typer

from ferment.cli.terminal import tell
from ferment.gl.shading.sources import write_copies
from ferment.util.paths import as_path


def shaders(folder: Annotated[str, typer.Argument(metavar="DIR", help="Where to put them.")]) -> None:
    """Write editable copies of the shaders."""
    count = write_copies(as_path(folder))
    tell(f'Wrote {count} shaders to {folder}. Run "ferment --shaders {folder}", then edit and save any of them.')
