"""The shaders that run a model's own code: one for each of its functions."""

import re
from typing import TYPE_CHECKING, NamedTuple

from ferment.gl.shaders import Defines, Shaders
from ferment.gl.sources import ShaderError
from ferment.models.cellwise import glsl, totals
from ferment.models.cellwise.names import PREFIX, own

if TYPE_CHECKING:
    from ferment.models.cellwise.model import CellModel


class Shader(NamedTuple):
    function: str
    file: str
    defines: Defines
    has_loops: bool  # if so, nothing is known of its cost
    uses_totals: bool


class Passes:
    def __init__(self, model: "CellModel", *, wraps: bool) -> None:
        self._model = model
        self._includes: Defines = glsl.includes(model) if wraps else {**glsl.includes(model), "PLANE": 1}
        self.cell: Defines = {"cellwise/cell.glsl": self._includes["cellwise/cell.glsl"]}  # for shaders with no code
        first, *others = model.header.phases
        self.phases = {first: self._shader([first], "step", PHASE=own(first), FIRST_PHASE=1)}
        self.phases |= {phase: self._shader([phase], "step", PHASE=own(phase)) for phase in others}
        self.start = self._shader(["start"], "step", PHASE=own("start")) if model.code.has_start else None

        self.counts = None
        if counts := list(model.header.counts):
            shares = glsl.as_texels(["0u", *(f"uint({own(count)}(me))" for count in counts)])
            self.counts = self._shader(counts, "shares", SHARES=shares, SHARE_LAYERS=totals.layer_count(counts))

        if colour := model.code.colour:
            self.colour = self._shader([colour], "colour", OWN=own(colour))
        else:
            kind = "STATES" if model.fields[0].states else "RAMP"
            self.colour = Shader("colour", "cellwise/colour.frag", {**self.cell, kind: 1}, False, False)

    def compile(self, shaders: Shaders) -> None:
        """All at once, so that no mistake is found in the middle of a run."""
        try:
            for shader in filter(None, (*self.phases.values(), self.start, self.counts, self.colour)):
                shaders.program(shader.file, shader.defines)
        except ShaderError as error:
            raise ShaderError(self._in_its_own_words(str(error), shaders)) from None

    def _in_its_own_words(self, message: str, shaders: Shaders) -> str:
        model = self._model
        if model.file not in message and not shaders.folder:  # the linker gives no line, as for recursion
            message = f"{model.file}: {message.partition(': ')[2]}"
        parts = (re.sub(r"count_by_\w+", "count", part).replace(PREFIX, "") for part in message.split(model.file))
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
        has_loops = any(map(code.loops_in, functions))
        uses_totals = any(code.reaches(function, "total") for function in functions)
        return Shader(functions[0], f"cellwise/{file}.frag", {**self._includes, **defines}, has_loops, uses_totals)
