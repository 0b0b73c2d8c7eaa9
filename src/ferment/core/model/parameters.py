"""One declaration per parameter. Files, --set, sliders, tooltips, uniforms and docs all read it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, ValidationInfo, field_validator

from ferment.core.hash_rng import ONE, fixed
from ferment.util.errors import BadSetting, quoted, suggest, warn


class Form(Enum):
    """What a parameter's text stands for, if it is no plain number, bool or rule."""

    PLAIN = "text"
    CHOICE = "one of"
    COLOUR = 'a colour in quotes, such as "#ff7b29" or "orange"'
    PICTURE = "a picture"
    ARRAY = "an array of numbers"
    MOUSE = "four numbers, such as 10,20,10,20"


@dataclass(frozen=True)
class Setting:
    name: str
    type: Any
    default: Any
    help: str
    group: str
    least: float | None
    most: float | None
    starting: bool  # shapes the random start only, so it cannot change mid-run
    form: Form = Form.PLAIN
    choices: tuple[str, ...] = ()

    @property
    def is_file(self) -> bool:
        return self.form in (Form.PICTURE, Form.ARRAY)

    @property
    def allowed(self) -> str:
        if self.type is str:
            return f"{self.form.value} {', '.join(self.choices)}".rstrip()
        if self.type is bool:
            return "true or false"
        kind = "a whole number" if self.type is int else "a number"
        return f"{kind} from {self.least} to {self.most}"


def setting(
    default: Any,
    least: float | None = None,
    most: float | None = None,
    *,
    group: str = "Parameters",
    help: str = "",
    starting: bool = False,
) -> Any:
    extra: dict[str, Any] = {"group": group, "least": least, "most": most, "starting": starting}
    return Field(default, ge=least, le=most, description=help, json_schema_extra=extra)


def as_float(text: str) -> float:
    """Read a number such as 0.07, 7e-2 or 7%. Raises ValueError if it is none."""
    if text.rstrip().endswith("%"):
        return float(text.rstrip()[:-1].rstrip() + "e-2")  # not / 100, which makes 7% differ from 0.07
    return float(text)


class Parameters(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, validate_default=True)
    fixed_point: ClassVar[bool] = False  # whether the engines keep fractions to 16 binary places, and not as float32

    @field_validator("*", mode="before")
    @classmethod
    def _as_meant(cls, value: Any, info: ValidationInfo) -> Any:
        value = value.item() if isinstance(value, np.generic) else value
        declared = cls.model_fields[info.field_name or ""].annotation
        if isinstance(value, bool) and declared is not bool:
            raise ValueError("yes and no are not numbers")
        if declared is int and isinstance(value, str):
            return float(value)  # so that 1e2 is read; pydantic still refuses a fraction
        if declared is float and isinstance(value, str):
            return as_float(value)
        return value

    @classmethod
    def settings(cls) -> dict[str, Setting]:
        return _settings_of(cls)

    @classmethod
    def checked(cls, values: Mapping[str, Any]) -> Self:
        settings = cls.settings()
        for name in values:
            if name not in settings:
                raise BadSetting(f"unknown parameter {quoted(name)}. {suggest(name, settings)}".rstrip(), name)
        try:
            return cls(**values)
        except ValidationError as error:
            name = str(error.errors()[0]["loc"][0])
            message = f"{name} must be {settings[name].allowed}, not {quoted(values[name])}."
            raise BadSetting(message, name) from None

    def as_dict(self) -> dict[str, Any]:
        """Return the values by name. Use this to look one up, as its name need not be an attribute's."""
        return dict(zip(self.settings(), vars(self).values(), strict=True))

    def changed(self, changes: Mapping[str, Any]) -> Self:
        return self.checked({**self.as_dict(), **changes})

    def warn_of_rounding(self, names: Iterable[str]) -> None:
        if not self.fixed_point:
            return
        for name in names:
            value = self.as_dict()[name]
            if isinstance(value, float) and value and abs(fixed(value) / ONE - value) >= value / 10:
                warn(
                    f"{name} {value:g} acts as {fixed(value) / ONE:.3g}, as fractions are rounded to steps of 1/{ONE}."
                )

    @classmethod
    def glsl_type(cls, name: str) -> str:
        if cls.settings()[name].type in (int, bool):
            return str(cls.settings()[name].type.__name__)
        return "uint" if cls.fixed_point else "float"

    def uniforms(self) -> dict[str, Any]:
        """Each number as a shader takes it, in its `glsl_type`."""
        values = self.as_dict()
        return {name: fixed(value) if self.glsl_type(name) == "uint" else value for name, value in values.items()}

    def values(self, *, starting: bool) -> dict[str, Any]:
        """Either the starting parameters or the live ones."""
        return {name: value for name, value in self.as_dict().items() if self.settings()[name].starting == starting}


@cache
def _settings_of(parameters: type[Parameters]) -> dict[str, Setting]:
    found = {}
    for name, field in parameters.model_fields.items():
        extra: Any = field.json_schema_extra
        found[name] = Setting(name, field.annotation, field.default, field.description or "", **extra)
    return found
