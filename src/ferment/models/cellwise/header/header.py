"""All that a model's header declares."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ferment.core.document import Entry
from ferment.core.model.appearance import Ink
from ferment.core.model.fields import Field
from ferment.core.model.parameters import Form, Setting
from ferment.geometry.grid import Size
from ferment.geometry.topology import Topology
from ferment.models.cellwise import names
from ferment.util.errors import quoted


class Phase(NamedTuple):
    label: str  # its function's name, with a number if that stands more than once
    function: str
    times: int | str = 1  # or the name of the parameter that says


NO_PHASE = Phase("nothing", "")  # stands in where every phase of a step runs 0 times


class Kernel(NamedTuple):
    radius: int | str  # or the name of the parameter that says
    normalise: bool = True


def number_under(written: int | str, values: Mapping[str, Any]) -> int:
    """A phase's `times` or a kernel's `radius`, under some values of the parameters."""
    return values[written] if isinstance(written, str) else written


@dataclass
class Header:
    length: int  # of the text, up to where the code begins
    lines: int  # the number of its last line
    is_early: bool
    is_shadertoy: bool = False
    title: str = ""
    about: str = ""
    size: Size | None = None
    size_on_card: Size | None = None
    size_multiple: int = 1
    topology: Topology = Topology.TORUS
    speed: int | None = None
    smooth: bool = False
    fields: tuple[Field, ...] = ()
    inks: dict[tuple[str, str], Ink] = field(default_factory=dict)  # by field and state
    settings: dict[str, Setting] = field(default_factory=dict)  # the parameters, and then the inputs
    phases: tuple[Phase, ...] = (Phase("update", "update"),)
    counts: tuple[str, ...] = ()
    kernels: dict[str, Kernel] = field(default_factory=dict)
    brushes: tuple[str, ...] = ()
    entries: dict[str, Entry] = field(default_factory=dict)  # where each key stands
    declared: dict[str, Entry] = field(default_factory=dict)  # and each name that it gives to the code
    constants: dict[str, int] = field(default_factory=dict)  # the states and the choices, in capitals

    @property
    def inputs(self) -> dict[str, Setting]:
        return {name: setting for name, setting in self.settings.items() if setting.is_file}

    @property
    def sees_mouse(self) -> bool:
        return any(setting.form is Form.MOUSE for setting in self.settings.values())

    @property
    def phase_functions(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(phase.function for phase in self.phases))

    def schedule(self, values: Mapping[str, Any]) -> list[tuple[Phase, int]]:
        """The phases that a step runs under some values of the parameters, each with how many times it runs."""
        runs = [(phase, times) for phase in self.phases if (times := number_under(phase.times, values))]
        return runs or [(NO_PHASE, 1)]

    def limits_of(self, written: int | str) -> tuple[int, int]:
        """The least and the most that a phase's `times` or a kernel's `radius` can be."""
        if isinstance(written, int):
            return written, written
        return int(self.settings[written].least or 0), int(self.settings[written].most or 0)

    def declare(self, name: str, entry: Entry, *, only_in_code: bool = False) -> None:
        if not names.NAME.fullmatch(name):
            rule = "Use up to 64 letters from a to z, digits and _, and no digit first"
            raise entry.error(f"{quoted(name)} cannot be a name in GLSL. {rule}.")
        if not self.is_early and (why_refused := names.why_refused(name, only_in_code=only_in_code)):
            raise entry.error(f"the name {quoted(name)} {why_refused}. Choose another.")
        if name in self.declared:
            first = self.declared[name].line
            where = "on this line" if first == entry.line else f"here and on line {first}"
            raise entry.error(f"the name {quoted(name)} is used twice, {where}.")
        self.declared[name] = entry

    def declare_constant(self, word: str, number: int, entry: Entry) -> None:
        """Declare a state or a choice. Two lists may share one that has the same number in both."""
        constant = word.upper() if word.isascii() else word
        if self.constants.get(constant) != number:
            self.declare(constant, entry)
            self.constants[constant] = number
