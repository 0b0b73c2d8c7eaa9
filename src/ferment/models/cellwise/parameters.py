"""A model file's parameters: a class that is made from its header, and what their values are to the code."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from pydantic import Field, create_model

from ferment.core.model.colour_maps import rgb
from ferment.core.model.parameters import Form, Parameters, Setting
from ferment.core.search_path import SearchPath
from ferment.geometry.edges import Edges
from ferment.geometry.grid import Box
from ferment.models.cellwise.header.colours import colour_code
from ferment.models.cellwise.inputs import Input, as_input
from ferment.util.errors import BadInput, BadSetting, printable, quoted, suggest, warn
from ferment.util.memory import amount

if TYPE_CHECKING:
    from ferment.models.cellwise.code.model_code import Code

GLSL_TYPES = {Form.CHOICE: "int", Form.COLOUR: "vec3", Form.MOUSE: "vec4"}
MAX_INPUT_BYTES = 1 << 27  # of all of a world's inputs, as a snapshot's header holds them
MAX_MOUSE = 1e9


def glsl_type(setting: Setting) -> str:
    """Of any parameter but an input."""
    return GLSL_TYPES.get(setting.form) or str(setting.type.__name__)


class FileParameters(Parameters):
    """Their names are aliases of its fields, so one may be `values` or `copy`."""

    declared: ClassVar[dict[str, Setting]]
    axes: ClassVar[Mapping[str, int]]  # how many indices the code gives each input that is an array
    fixed_axes: ClassVar[Mapping[str, int]]  # the same, of those whose size the code never asks for

    @classmethod
    def settings(cls) -> dict[str, Setting]:
        return cls.declared

    @classmethod
    def checked(cls, values: Mapping[str, Any]) -> Self:
        texts = {
            name: cls._read(setting, values.get(name, setting.default))
            for name, setting in cls.declared.items()
            if setting.form is not Form.PLAIN
        }
        inputs = {name: len(value.text) for name, value in texts.items() if isinstance(value, Input)}
        if sum(inputs.values()) * 3 // 4 > MAX_INPUT_BYTES:
            largest = max(inputs, key=inputs.__getitem__)
            cause = f"{largest}: a model's inputs may take {amount(MAX_INPUT_BYTES)} in all"
            raise BadSetting(f"{cause}. Use smaller ones.", largest)
        return super().checked({**values, **texts})

    @classmethod
    def with_files(cls, values: Mapping[str, Any], search_path: SearchPath) -> dict[str, Any]:
        """Return a user's values, with each input read."""
        inputs = {name: cls.declared[name] for name in values if name in cls.declared and cls.declared[name].is_file}
        found = {name: cls._input(each, values[name], search_path) for name, each in inputs.items()}
        for name, value in found.items():
            own, axes = inputs[name].default, cls.fixed_axes.get(name)
            is_new = axes and isinstance(own, Input) and value is not values[name]
            if is_new and (shape := value.numbers(axes).shape) != own.numbers(axes).shape:
                cause = f"{printable(value)} has the shape {shape}, and the model's own file {own.numbers(axes).shape}"
                warn(f"{name}: {cause}. Beyond its ends the code reads 0.")
        return {**values, **found}

    def uniforms(self) -> dict[str, Any]:
        """All but the inputs, each as the code sees it."""
        found: dict[str, Any] = {}
        for name, value in self.as_dict().items():
            setting = self.declared[name]
            if setting.form is Form.CHOICE:
                found[name] = setting.choices.index(value)
            elif setting.form is Form.COLOUR:
                found[name] = rgb(colour_code(value))
            elif setting.form is Form.MOUSE:
                found[name] = tuple(map(float, value.split(",")))
            elif not setting.is_file:
                found[name] = value
        return found

    def input_values(self, name: str) -> Any:
        """An input's pixels, or its numbers."""
        value = self.as_dict()[name]
        return value.pixels() if self.declared[name].form is Form.PICTURE else value.numbers(self.axes.get(name))

    def input_size(self, name: str) -> tuple[int, ...]:
        """What `size_of` gives: a picture's width and height, or the length of each of three axes."""
        shape = self.input_values(name).shape
        return shape[1::-1] if self.declared[name].form is Form.PICTURE else (*shape, 1, 1)[:3]

    @classmethod
    def _read(cls, setting: Setting, value: Any) -> str:
        if setting.is_file:
            return cls._input(setting, value, SearchPath(in_document=True))  # which has no folder to read from
        try:
            return {Form.CHOICE: _choice, Form.COLOUR: _colour, Form.MOUSE: _mouse}[setting.form](setting, value)
        except (BadInput, ValueError, TypeError):
            near = suggest(value, setting.choices)
            advice = f" {near}" if near.endswith("?") else ""
            message = f"{setting.name} must be {setting.allowed}, not {quoted(value)}.{advice}"
            raise BadSetting(message, setting.name) from None

    @classmethod
    def _input(cls, setting: Setting, value: Any, search_path: SearchPath) -> Input:
        is_default = isinstance(value, str) and value == setting.default and isinstance(setting.default, Input)
        try:
            try:
                found = as_input(value, setting, search_path)
            except BadInput:
                if not is_default:
                    raise
                found = setting.default  # the model's own file, named from elsewhere
            found.check(setting.form, cls.axes.get(setting.name))
        except BadInput as error:
            raise BadSetting(f"{setting.name}: {error}", setting.name) from None
        return found


def parameters_of(settings: Mapping[str, Setting], inputs: Mapping[str, Input], code: "Code") -> type[FileParameters]:
    """Make the class. `inputs` are the files that the header names, unless the model came without its folder."""
    fields: dict[str, Any] = {}
    for number, each in enumerate(settings.values()):
        kind = each.type if each.form is Form.PLAIN else Any  # pydantic would make a plain str of an Input
        fields[f"parameter_{number}"] = kind, Field(each.default, alias=each.name, ge=each.least, le=each.most)
    made = create_model("Parameters", __base__=FileParameters, **fields)
    made.declared = {name: replace(each, default=inputs.get(name, each.default)) for name, each in settings.items()}
    made.axes = code.input_axes
    made.fixed_axes = {name: axes for name, axes in made.axes.items() if name not in code.named_in("size_of")}
    return made


def dragged_mouse(
    edges: Edges, grid: Box, start: tuple[int, int], end: tuple[int, int], *, is_down: bool, is_new: bool
) -> str:
    """Return Shadertoy's iMouse for a drag between two cells: where it is, and where it was pressed, with y upward.

    The sign of the third number says whether it is down, and that of the fourth whether it has only just been pressed.
    """
    (x, y), (first_x, first_y) = edges.home(*end), edges.home(*start)
    press = (first_x + 0.5) * (1 if is_down else -1), (grid.height - first_y - 0.5) * (1 if is_new else -1)
    return mouse_text((x + 0.5, grid.height - y - 0.5, *press))


def mouse_text(numbers: Any) -> str:
    return ",".join(f"{number:.9g}" for number in numbers)


def _choice(setting: Setting, value: Any) -> str:
    return setting.choices[[choice.lower() for choice in setting.choices].index(str(value).strip().lower())]


def _colour(setting: Setting, value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError
    colour_code(value)
    return value.strip()


def _mouse(setting: Setting, value: Any) -> str:
    numbers = [
        float(each) for each in (re.split(r"[,\s]+", value.strip()) if isinstance(value, str) else np.ravel(value))
    ]
    if len(numbers) != 4 or not all(math.fabs(number) <= MAX_MOUSE for number in numbers):
        raise ValueError
    return mouse_text(numbers)
