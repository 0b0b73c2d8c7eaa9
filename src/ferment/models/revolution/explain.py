"""The derived fields, and the inspector's sentence about a cell."""

from ferment.core.model.fields import Array
from ferment.core.model.patch import Patch
from ferment.geometry.edges import Edges
from ferment.geometry.grid import Box
from ferment.geometry.topology import Topology
from ferment.models.revolution.reference.grid import Grid
from ferment.models.revolution.reference.phases import allies_needed, courage
from ferment.models.revolution.terms import CellEvent, Kind

HAPPENED = {
    CellEvent.TRAMPLED: "a WHITE was trampled here",
    CellEvent.SUPPRESSED: "a WHITE was struck down here",
    CellEvent.COUNTERED: "a WHITE fell to a counter-attack here",
    CellEvent.OVERTHROWN: "a RED was overthrown here",
    CellEvent.DECAYED: "a RED decayed here",
}


def derive(name: str, patch: Patch) -> Array:
    grid = _as_grid(patch)
    if name == "legitimate":
        return grid.legitimate
    fear, allies, bold = courage(grid, patch.parameters)
    return {"fear": fear, "allies": allies, "bold": bold & grid.holds(Kind.WHITE)}[name]


def explain_cell(patch: Patch) -> str:
    cell = {name: int(patch.inner(values).item()) for name, values in patch.fields.items()}
    if cell["kind"] == Kind.WHITE:
        return _explain_white(cell, patch)
    if cell["kind"] == Kind.RED:
        return _explain_red(cell, patch)
    if cell["kind"] == Kind.NEUTRAL:
        return _explain_neutral(patch)
    return next((f"Empty: {words}" for event, words in HAPPENED.items() if cell["events"] >> event & 1), "Empty")


def _as_grid(patch: Patch) -> Grid:
    return Grid.of(Edges.of(Topology.PLANE, Box.of(patch.fields["kind"]).size), patch.fields, patch.values)


def _explain_white(cell: dict[str, int], patch: Patch) -> str:
    if "fear" in cell:  # within a step, what counts is what the survey found when it began
        fear, allies = cell["fear"], cell["allies"]
    else:
        fear, allies, _ = (patch.inner(values).item() for values in courage(_as_grid(patch), patch.parameters))
    needed = allies_needed(fear, patch.parameters, patch.values["stress"])
    courage_word = "bold" if allies >= needed else "afraid"
    noun = "ally" if needed == 1 else "allies"
    return f"WHITE, {courage_word}: sees {fear} RED, needs {needed} {noun}, has {max(allies, 0)}"


def _explain_red(cell: dict[str, int], patch: Patch) -> str:
    grid = _as_grid(patch)
    facts = [f"energy {cell['energy']}"]
    if patch.inner(grid.core).item():
        status = "a core"
    elif patch.inner(grid.legitimate).item():
        status = "legitimate"
    else:
        status = "loose"
        facts += [f"timer {cell['timer']}", "has made its one kill" if cell["spent"] else "can still kill once"]
    if cell["alert"]:
        facts.append(f"on alert for {cell['alert']}")
    if cell["siege"]:
        facts.append(f"under siege for {cell['siege']} of {patch.parameters.buildup} steps")
    return f"RED, {status}: {', '.join(facts)}"


def _explain_neutral(patch: Patch) -> str:
    grid = _as_grid(patch)
    rules = patch.parameters
    red, white = (patch.inner(grid.neighbours(kind)).item() for kind in (Kind.RED, Kind.WHITE))
    return (
        f"NEUTRAL: beside {red} RED and {white} WHITE; joins the larger side "
        f"at {rules.red_to_convert} RED or {rules.white_to_convert} WHITE"
    )
