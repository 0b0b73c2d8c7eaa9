"""The shaders that run a model's own code: one for each of its functions."""

import re
from typing import TYPE_CHECKING, NamedTuple

from ferment.gl.shaders import Defines, Shaders
from ferment.gl.shading.sources import ShaderError
from ferment.models.cellwise.gpu import glsl, totals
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

    @property
    def lowers_limit(self) -> bool:
        return "LOWERS_LIMIT" in self.defines


class Passes:
    def __init__(self, model: "CellModel", *, wraps: bool) -> None:
        self._model = model
        code = model.code
        self._includes: Defines = glsl.includes(model) if wraps else {**glsl.includes(model), "PLANE": 1}
        self.cell: Defines = {"cellwise/cell.glsl": self._includes["cellwise/cell.glsl"]}  # for shaders with no code
        self.step_writes_log = code.can_be_invalid and model.layout.layers < MAX_OUTPUTS
        first, *others = model.header.phases
        self.step_logs_result = self.step_writes_log and not others
        logging = {"LOGS_FAULTS": int(self.step_writes_log), "LOGS_RESULT": int(self.step_logs_result)}
        self.phases = {first: self._shader([first], "step", PHASE=own(first), FIRST_PHASE=1, **logging)}
        self.phases |= {phase: self._shader([phase], "step", PHASE=own(phase)) for phase in others}
        self.step_uses_totals = any(shader.uses_totals for shader in self.phases.values())
        self.start = self._shader(["start"], "step", PHASE=own("start")) if code.has_start else None

        self.counts = None
        if counts := list(model.header.counts):
            shares = glsl.as_texels(["0u", *(f"uint({own(count)}(me))" for count in counts)])
            self.counts = self._shader(counts, "shares", SHARES=shares, SHARE_LAYERS=totals.layer_count(counts))

        self.inks = None  # see shaders/cellwise/inks.frag
        if code.colour and (self._is_heavy([code.colour]) or code.has_changing_globals):
            self.inks = self._shader([code.colour], "inks", OWN=own(code.colour))._replace(is_heavy=True)
        if code.colour and not self.inks:
            self.colour = self._shader([code.colour], "colour", OWN=own(code.colour))
        else:
            kind = "FROM_INKS" if self.inks else "STATES" if model.fields[0].states else "RAMP"
            self.colour = Shader((), "cellwise/colour.frag", {**self.cell, kind: 1})

    def compile(self, shaders: Shaders) -> None:
        """Compile them all at once, so that no mistake is found in the middle of a run."""
        try:
            for shader in filter(None, (*self.phases.values(), self.start, self.counts, self.inks, self.colour)):
                shaders.program(shader.file, shader.defines)
        except ShaderError as error:
            raise ShaderError(self._in_the_models_terms(str(error), shaders)) from None

    def _in_the_models_terms(self, message: str, shaders: Shaders) -> str:
        model = self._model
        if model.file not in message and not shaders.folder:  # the linker gives no line
            message = f"{model.file}: {message.partition(': ')[2]}"
        parts = (PREFIXES.sub("", re.sub(r"count_by_\w+", "count", part)) for part in message.split(model.file))
        message = model.file.join(parts)
        if (place := re.search(r", line (\d+): .*float", message)) and model.file in message:
            words = re.findall(r"\w+", "".join(model.text.split("\n")[int(place[1]) - 1 : int(place[1])]))
            for setting in model.header.settings:
                if setting.name in words and setting.type is float and setting.default.is_integer():
                    return (
                        f'{message}\n{setting.name} is a float. For a whole number, give it "type: int" in the header.'
                    )
        return message

    def _shader(self, functions: list[str], file: str, **defines: object) -> Shader:
        code = self._model.code
        if any(map(code.has_open_loop, functions)):
            defines["LOWERS_LIMIT"] = 1
        if code.may_run_long(functions):
            defines["MAY_RUN_LONG"] = 1
        uses_totals = any(code.reaches(function, "total") for function in functions)
        defines = {**self._includes, **defines}
        return Shader(tuple(functions), f"cellwise/{file}.frag", defines, self._is_heavy(functions), uses_totals)

    def _is_heavy(self, functions: list[str]) -> bool:
        code = self._model.code
        return any(map(code.loops_in, functions)) or code.cost(functions, {}).work > LIGHT_WORK
