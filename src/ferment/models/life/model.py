"""Life's side of the seam."""

from typing import Any

import numpy as np

from ferment.core.engine import Engine, Setup
from ferment.core.grid import Box, Size
from ferment.core.model import Brush, Model, Plot, Swatch
from ferment.models.life import reference
from ferment.models.life.gpu import LifeGpu
from ferment.models.life.parameters import LifeParameters


class Life(Model[LifeParameters]):
    name = "life"
    title = "Life"
    parameters = LifeParameters
    default_size = Size(2048, 2048)
    letters = ".O"
    story = (
        "Each cell is alive or dead. Every generation, all cells count their live neighbours at once, and the rule "
        "says at which counts a dead cell is born (B) and a live one survives (S). Conway's Life is B3/S23."
    )
    plots = (Plot("Population", {"population": "live"}),)

    def reference(self, setup: Setup) -> Engine[LifeParameters]:
        return reference.LifeReference(setup)

    def gpu(self, setup: Setup, shaders: Any) -> Engine[LifeParameters]:
        return LifeGpu(setup, shaders)

    def states(self, parameters: LifeParameters) -> int:
        return 2

    def legend(self, parameters: LifeParameters) -> list[Swatch]:
        return [Swatch("alive", "live")]

    def brushes(self, parameters: LifeParameters) -> list[Brush]:
        return [Brush("Alive", 1)]

    def explain(self, engine: Engine[LifeParameters], x: int, y: int, unfinished: bool) -> str:
        rule = engine.parameters.parsed_rule
        around = engine.surroundings(Box(x, y, 1, 1).grown(1), engine.background)
        count = reference.count_neighbours(np.equal(around, 1), rule, 0)[1, 1]
        now, then = around[1, 1], reference.step(around, rule, 0)[1, 1]
        fate = (("stays dead", "will be born"), ("will die", "survives"))[now][then]
        return f"{'Alive' if now else 'Dead'}, with {count} live neighbour{'s' * int(count != 1)}: {fate}"

    def rule_text(self, parameters: LifeParameters) -> str:
        return parameters.rule

    def read_rule(self, text: str) -> dict[str, Any]:
        return {"rule": text}
