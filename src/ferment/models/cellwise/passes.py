"""The shaders that run a model's own code: one for each of its functions."""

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
            file = self._model.file
            raise ShaderError(file.join(part.replace(PREFIX, "") for part in str(error).split(file))) from None

    def _shader(self, functions: list[str], file: str, **defines: object) -> Shader:
        code = self._model.code
        has_loops = any(map(code.loops_in, functions))
        uses_totals = any(code.reaches(function, "total") for function in functions)
        return Shader(functions[0], f"cellwise/{file}.frag", {**self._includes, **defines}, has_loops, uses_totals)
