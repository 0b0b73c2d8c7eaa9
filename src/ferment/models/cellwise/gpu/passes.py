"""The shaders that run a model's own code: one for each of its functions."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ferment.gl.shaders import Defines, Shaders
from ferment.gl.shading.sources import IncludeOverride, ShaderError
from ferment.models.cellwise.gpu import glsl, helpers_glsl, totals
from ferment.models.cellwise.header.header import NO_PHASE
from ferment.models.cellwise.names import PREFIXES, own

if TYPE_CHECKING:
    from ferment.models.cellwise.model import CellModel

MAX_OUTPUTS = 8  # that every driver can draw to at once
LIGHT_WORK = 2000  # operations for each cell, up to which a draw needs no cutting up beyond the usual bands


class Shader(NamedTuple):
    functions: tuple[str, ...]
    file: str
    defines: Defines
    is_heavy: bool = False  # if so, it is drawn by bounded_draws.py
    uses_totals: bool = False
    convolutions: tuple[int, ...] = ()  # that it reads, by their numbers in the code
    parameters: tuple[str, ...] = ()  # that it uses, and the inputs

    @property
    def lowers_limit(self) -> bool:
        return "LOWERS_LIMIT" in self.defines

    @property
    def is_first(self) -> bool:
        """Whether it begins a step, and so sees scratch fields as their defaults."""
        return "FIRST_PHASE" in self.defines


class Passes:
    def __init__(self, model: "CellModel", *, wraps: bool) -> None:
        self._model = model
        code, header = model.code, model.header
        self.cell: Defines = {"cellwise/cell.glsl": IncludeOverride(f"{model.title}'s fields", glsl.cell(model.layout))}
        self._reading: Defines = self.cell if wraps else {**self.cell, "PLANE": 1}
        self._includes: Defines = {**self._reading, **_code_of(model)}

        limits = [header.limits_of(phase.times) for phase in header.phases]
        self.most_draws = sum(most for _, most in limits)  # of phases, in one step
        self.step_writes_log = code.can_be_invalid and model.layout.layers < MAX_OUTPUTS
        self.step_logs_result = self.step_writes_log and self.most_draws <= 1
        self.first_phases, self.later_phases = self._phases(limits)
        phases = *self.first_phases.values(), *self.later_phases.values()
        self.step_uses_totals = any(shader.uses_totals for shader in phases)
        self.start = self._phase("start") if code.has_start else None
        self.brushes = {name: self._shader([name], "step", BRUSH=own(name)) for name in header.brushes}
        used = dict.fromkeys(convolution.kernel for convolution in code.convolutions)
        self.kernels = {name: self._shader([name], "convolve/kernel", KERNEL=own(name)) for name in used}

        self.counts = None
        if header.counts:
            shares = {"SHARES": totals.shares_glsl(model), "SHARE_LAYERS": totals.layer_count(model)}
            self.counts = self._shader(header.counts, "shares", **shares)

        self.inks = self.colour = None  # see shaders/cellwise/inks.frag
        if code.colour and (self._is_heavy([code.colour]) or code.has_changing_globals):
            self.inks = self._shader([code.colour], "inks", OWN=own(code.colour))._replace(is_heavy=True)
        elif code.colour:
            self.colour = self._shader([code.colour], "colour", OWN=own(code.colour))
        others = *self.brushes.values(), *self.kernels.values(), self.start, self.counts, self.inks, self.colour
        self.all = [*phases, *filter(None, others)]

    def reading_as(self, shader: Shader) -> Defines:
        """The defines with which a shader that has none of the model's code sees the cells as this one does."""
        return {**self._reading, "FIRST_PHASE": 1} if shader.is_first else self._reading

    def compile(self, shaders: Shaders) -> None:
        """Compile them all at once, so that no mistake is found in the middle of a run."""
        try:
            for shader in self.all:
                shaders.program(shader.file, shader.defines)
        except ShaderError as error:
            raise ShaderError(self._in_the_models_terms(str(error), shaders)) from None

    def _phases(self, limits: list[tuple[int, int]]) -> tuple[dict[str, Shader], dict[str, Shader]]:
        """A shader for each function that may begin a step, and one for each that may come later in it."""
        logging = {"LOGS_FAULTS": int(self.step_writes_log), "LOGS_RESULT": int(self.step_logs_result)}
        first, later = {}, {}
        least_before = most_before = 0
        for phase, (least, most) in zip(self._model.header.phases, limits, strict=True):
            if most and not least_before:
                first[phase.function] = self._phase(phase.function, FIRST_PHASE=1, **logging)
            if most and most_before + most > 1:
                later[phase.function] = self._phase(phase.function)
            least_before, most_before = least_before + least, most_before + most
        if not least_before:
            first[NO_PHASE.function] = self._shader([], "step", PHASE="no_phase", FIRST_PHASE=1, **logging)
        return first, later

    def _phase(self, function: str, **defines: object) -> Shader:
        called = helpers_glsl.MAIN_IMAGE_PHASE if self._model.header.is_shadertoy else own(function)
        return self._shader([function], "step", PHASE=called, **defines)

    def _in_the_models_terms(self, message: str, shaders: Shaders) -> str:
        model = self._model
        if model.file not in message and not shaders.folder:  # the linker gives no line
            message = f"{model.file}: {message.partition(': ')[2]}"
        message = model.file.join(PREFIXES.sub("", _as_called(part)) for part in message.split(model.file))
        if (place := re.search(r", line (\d+): .*float", message)) and model.file in message:
            words = re.findall(r"\w+", "".join(model.text.split("\n")[int(place[1]) - 1 : int(place[1])]))
            for setting in model.header.settings.values():
                if setting.name in words and setting.type is float and setting.default.is_integer():
                    return (
                        f'{message}\n{setting.name} is a float. For a whole number, give it "type: int" in the header.'
                    )
        return message

    def _shader(self, functions: Sequence[str], file: str, **defines: object) -> Shader:
        code = self._model.code
        if any(map(code.has_open_loop, functions)):
            defines["LOWERS_LIMIT"] = 1
        if code.may_run_long(functions):
            defines["MAY_RUN_LONG"] = 1
        given = {name for function in functions for name in code.given_to(function)}
        return Shader(
            tuple(functions),
            f"cellwise/{file}.frag",
            {**self._includes, **defines},
            self._is_heavy(functions),
            "total" in given,
            tuple(map(code.convolutions.index, code.convolutions_in(functions))),
            tuple(name for name in self._model.header.settings if name in given),
        )

    def _is_heavy(self, functions: Sequence[str]) -> bool:
        code = self._model.code
        return any(map(code.loops_in, functions)) or code.cost(functions, {}).work > LIGHT_WORK


def _code_of(model: "CellModel") -> Defines:
    is_shadertoy = model.header.is_shadertoy
    code = model.code.translated + (helpers_glsl.main_image_phase(model.fields[0]) if is_shadertoy else "")
    return {
        "cellwise/names.glsl": IncludeOverride(f"{model.title}'s names", helpers_glsl.names_text(model)),
        "cellwise/code.glsl": IncludeOverride(model.file, code),
        **({"SHADERTOY": 1} if is_shadertoy else {}),
    }


def _as_called(message: str) -> str:
    """Put the names by which a model calls its helpers in place of those that they are compiled under."""
    message = re.sub(r"\b(count(?=_by)|interpolate|colour_of|at(?=_offset)|inside(?=_offset))_\w+", r"\1", message)
    return re.sub(r"\bchannel_(?=tex)", "", message)
