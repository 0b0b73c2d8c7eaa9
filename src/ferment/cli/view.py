from dataclasses import replace

from ferment.app.state.settings import stored_rule_folders
from ferment.cli.options import Request, opens_a_world


@opens_a_world
def view(request: Request) -> None:
    """Open the window. This is what "ferment" does when no command is given."""
    spec = replace(request, options=replace(request.options, known_rule_folders=stored_rule_folders())).spec()
    from ferment.app.loop.application import open_window  # ImGui is slow to load, and no other command needs it

    open_window(spec, request.options.rule_folder)
