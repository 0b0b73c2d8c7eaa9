"""The changes that may move a world into a new engine: another grid, other fields, or another text of its model."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ferment.core.engine.base import Engine, Setup
from ferment.core.model.base import Model
from ferment.core.model.fields import Fields
from ferment.geometry.grid import bands_of
from ferment.util.errors import warn

if TYPE_CHECKING:
    from ferment.core.simulation.simulation import Simulation


def configure(simulation: "Simulation", parameters: Any, given: Mapping[str, Any]) -> None:
    """Take new parameters, and the variant of the model that suits them. `given` are as the user wrote them."""
    model = simulation.model.variant(parameters, given)
    if len(model.stored) < len(simulation.model.stored):
        _drop_fields(simulation, model, parameters)
    simulation.writer.configure(parameters)
    _take_variant(simulation, model)


def take_marks(simulation: "Simulation", states: int) -> None:
    """Go on as the variant that can hold marks of so many states, if there is one."""
    _take_variant(simulation, simulation.model.with_marks(simulation.parameters, states))


def regrid(simulation: "Simulation", setup: Setup, dx: int, dy: int) -> None:
    """Move the cells to a new grid, and (dx, dy) across it."""
    simulation.rebuild(simulation.model, setup, lambda new, old: new.adopt(old, dx, dy))
    simulation.script = simulation.script.moved(dx, dy)


def remodel(simulation: "Simulation", model: Model[Any], parameters: Any, convert: Callable[[Fields], Fields]) -> None:
    """Go on under another model, with the cells that `convert` makes of the old ones."""

    def fill(new: Engine[Any], old: Engine[Any]) -> None:
        for band in bands_of(old.boxes):
            new.write(band.x, band.y, convert(old.read(band, old.model.stored_names)))

    simulation.rebuild(model, replace(simulation.setup, parameters=parameters), fill)
    simulation.script = simulation.script.fitted_to(parameters)
    simulation.faults.reset()


def _take_variant(simulation: "Simulation", model: Model[Any]) -> None:
    if model.fields == simulation.model.fields:
        return
    parameters = simulation.parameters
    last = model.field(model.pattern_name, parameters).limits[1]
    loses = last < simulation.saved_states - 1 and any(
        simulation.reader.as_saved(band).max() > last for band in bands_of(simulation.boxes)
    )
    remodel(simulation, model, parameters, model.agreeing)
    if loses:
        warn(f"{model.pattern_files.header_rule(parameters)} has no states above {last}, so those are now 1 or 2.")


def _drop_fields(simulation: "Simulation", model: Model[Any], parameters: Any) -> None:
    if simulation.is_open:
        model.reach(parameters)  # so that a refusal comes before any loss
    gone = " and ".join(name for name in simulation.model.stored_names if name not in model.stored_names)
    remodel(
        simulation, model, simulation.parameters, lambda fields: {name: fields[name] for name in model.stored_names}
    )
    warn(f"{model.pattern_files.rule_text(parameters)} cannot keep the field {gone}, so the world goes on without it.")
