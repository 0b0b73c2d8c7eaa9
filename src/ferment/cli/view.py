from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ferment.app.state.settings import stored_rule_folders
from ferment.cli.options import Request, opens_a_world
from ferment.core.world_spec import WorldSpec
from ferment.formats.archives import SeveralChoices
from ferment.geometry.grid import Size
from ferment.sources import Options, from_source

if TYPE_CHECKING:
    from ferment.app.state.starts import WorldStarter

BLANK_GRID = Size(64, 64)  # behind the choice of an archive's pattern


@opens_a_world
def view(request: Request) -> None:
    """Open the window. This is what "ferment" does when no command is given."""
    options = replace(request.options, known_rule_folders=stored_rule_folders())
    request = replace(request, options=options)
    choices = None
    try:
        spec = request.spec()
    except SeveralChoices as several:
        choices = several
        blank = from_source(None, Options(BLANK_GRID, engine=options.engine, shaders=options.shaders))
        spec = replace(blank, random=False)

    def prepare(starts: "WorldStarter") -> None:
        starts.rule_folders.named = options.rule_folder
        if choices:
            starts.offer_choice(choices, read=lambda path: _chosen(request, path, starts))

    from ferment.app.loop.application import open_window  # ImGui is slow to load, and no other command needs it

    open_window(spec, prepare)


def _chosen(request: Request, path: str | Path, starts: "WorldStarter") -> WorldSpec:
    """Read an archive's file under the command's options. The user may have located a rule table since."""
    options = replace(request.options, known_rule_folders=starts.options.known_rule_folders)
    return replace(request, source=str(path), options=options).spec()
