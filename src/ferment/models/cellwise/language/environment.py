"""What the analysis is told of the names that code may use without declaring them."""

from collections.abc import Mapping
from typing import NamedTuple

from ferment.models.cellwise.language.syntax import Expression, Variable
from ferment.models.cellwise.language.types import Type


class Helper(NamedTuple):
    """A function that the code is given."""

    result: Type | None  # None for the type of its first argument
    arguments: int
    operations: int  # about what one call does, or one turn of its loop
    radius: int | None = None  # which argument is the radius of a square that it loops over
    results: Mapping[str, Type] | None = None  # if its type depends on the name that is its first argument
    gives_way: bool = False  # whether any function of the code's own with its name hides it

    def result_of(self, call: Expression) -> Type | None:
        if not call.operands:
            return self.result
        if self.results is not None:
            return self.results.get(call.operands[0].text)
        return self.result or call.operands[0].type


class Environment(NamedTuple):
    """What the code may use without declaring it."""

    names: dict[str, Variable | Type]
    helpers: dict[str, Helper]
