"""The base of a model that states its fields, its parameters and its step, and no more."""

from collections.abc import Mapping
from functools import partial
from types import MappingProxyType
from typing import Any

from ferment.core.engine import Engine, Setup
from ferment.core.errors import BadSetting
from ferment.core.legend import Ink, Plot
from ferment.core.model import Model
from ferment.core.parameters import Parameters
from ferment.models.cellwise import census, text
from ferment.models.cellwise.check import check
from ferment.models.cellwise.glsl import has_function
from ferment.models.cellwise.gpu import CellGpu
from ferment.models.cellwise.reference import CellReference

USUAL_COLOURS = (  # after Okabe and Ito
    Ink("56b4e9", "0072b2"),
    Ink("e69f00", "d55e00"),
    Ink("2fbf94", "00795a"),
    Ink("f0e442", "9a8f00"),
    Ink("cc79a7", "a8457f"),
)


class CellModel(Model[Any]):
    """A subclass sets `name`, `fields` and `code`, and any of `parameters`, `steps` and `colours`.

    `code` is GLSL with a function `void NAME(inout Cell me)` for each of `steps`. It may also have `start`, of the
    same form, and `vec3 colour(Cell me)`. shaders/cellwise/given.glsl says what they can use.

    For a reference engine, add methods `NAME(self, me, given)` of the same names. They replace the arrays [y, x]
    that `me` has for each field, and `given` is a reference.Given.
    """

    code: str
    parameters = Parameters
    steps: tuple[str, ...] = ("update",)  # the phases of a generation, in order
    colours: Mapping[str, Ink] = MappingProxyType({})  # of the first field's states. State 0 is the ground.

    def __init__(self, **declared: Any) -> None:
        """What is `declared` stands in for a subclass's attributes."""
        self._declared = declared
        vars(self).update(declared)
        self.title = getattr(self, "title", getattr(self, "name", type(self).__name__).capitalize())
        check(self)
        self.text = self.text or text.write(self)
        self.statistics = census.declare(self.stored)
        self.phases = dict.fromkeys(self.steps, "") if len(self.steps) > 1 else {}
        first = self.fields[0]
        if first.states:
            self.inks = {
                f"state_{number}": self.colours.get(state, USUAL_COLOURS[(number - 1) % len(USUAL_COLOURS)])
                for number, state in enumerate(first.states[1:], 1)
            }
            self.state_inks = ("empty", *self.inks)
            counts = [statistic.name for statistic in census.declare([first])]
            self.plots = (Plot("Populations", dict(zip(counts[1:], self.inks, strict=True))),)

    @classmethod
    def from_text(cls, name: str, source: str) -> "CellModel":
        """It has no reference engine, as text never holds Python."""
        return cls(name=name, text=source, **text.read(source))

    def __reduce__(self) -> tuple[Any, ...]:
        if type(self) is CellModel:  # its parameters' class may have been made from the text
            return CellModel.from_text, (self.name, self.text)
        return partial(type(self), **self._declared), ()

    def gpu(self, setup: Setup, shaders: Any) -> Engine[Any]:
        return CellGpu(self, setup, shaders)

    def reference(self, setup: Setup) -> Engine[Any]:
        functions = [*self.steps, "start"] if has_function(self.code, "start") else self.steps
        # A step may share its name with a method that every model has, such as `derive`.
        missing = [name for name in functions if hasattr(CellModel, name) or not hasattr(type(self), name)]
        if not missing:
            return CellReference(self, setup)
        if len(missing) < len(functions):
            raise BadSetting(f"{self.title}'s reference engine lacks the method {missing[0]}.", "engine")
        return super().reference(setup)
