"""Another text of the model for a running world, which keeps all that still fits."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ferment.core.model.base import Model
from ferment.core.model.fields import Field, Fields
from ferment.core.model.parameters import Setting
from ferment.core.simulation import rebuilding
from ferment.core.simulation.simulation import Simulation


@dataclass(frozen=True)
class Remodel:
    model: Model[Any]

    def apply(self, simulation: Simulation) -> None:
        old = simulation.model
        rebuilding.remodel(
            simulation, self.model, self.kept_parameters(simulation), lambda arrays: self.kept_fields(old, arrays)
        )

    def kept_parameters(self, simulation: Simulation) -> Any:
        return self.model.parameters.checked(self._kept_values(simulation))

    def losses(self, simulation: Simulation) -> list[str]:
        """What it would reset or drop, in words."""
        old = {field.name: field for field in simulation.model.saved}
        found = [f"{name} is gone" for name in old if name not in self.model.stored_names]
        for field in self.model.saved:
            before = old.get(field.name)
            if before is None:
                found.append(f"{field.name} is new, and starts as {_default(field)}")
            elif not before.has_type_of(field):
                found.append(f"{field.name} has another type, and is reset to {_default(field)}")
            elif gone := [state for state in before.states if _new_number(state, before, field) is None]:
                found.append(f"cells whose {field.name} was {' or '.join(gone)} are reset to {_default(field)}")
        values = simulation.parameters.as_dict()
        kept = self._kept_values(simulation)
        for name, setting in self.model.parameters.settings().items():
            if name in values and name not in kept and values[name] != setting.default:
                found.append(f"{name} is now {setting.default}")
        return found

    def _kept_values(self, simulation: Simulation) -> dict[str, Any]:
        old = simulation.parameters.settings()
        new = self.model.parameters.settings()
        values = simulation.parameters.as_dict()
        return {name: values[name] for name in new if name in old and _stays(values[name], old[name], new[name])}

    def kept_fields(self, old: Model[Any], arrays: Fields) -> Fields:
        before = {field.name: field for field in old.stored}
        shape = arrays[old.stored_names[0]].shape[:2]
        kept = {}
        for field in self.model.stored:
            if field.name not in before or not before[field.name].has_type_of(field):
                kept[field.name] = field.filled(shape)
            elif field.states:
                numbers = field.filled((256,))
                for number, state in enumerate(before[field.name].states):
                    if (new := _new_number(state, before[field.name], field)) is not None:
                        numbers[number] = new
                kept[field.name] = np.take(numbers, arrays[field.name])
            else:
                kept[field.name] = arrays[field.name]
        return self.model.agreeing(kept)


def _stays(value: Any, old: Setting, new: Setting) -> bool:
    """A slider stays where it was put, unless the file now asks for another value."""
    if (old.type, old.form, old.default) != (new.type, new.form, new.default):
        return False
    return value in new.choices if new.choices else new.least is None or new.least <= value <= new.most


def _new_number(state: str, old: Field, new: Field) -> int | None:
    """A state is known by its name, or by its place if it has only been renamed."""
    if state in new.states:
        return new.states.index(state)
    number = old.states.index(state)
    return number if number < len(new.states) and new.states[number] not in old.states else None


def _default(field: Field) -> str:
    return field.in_words(field.default) if field.states else str(field.default)
