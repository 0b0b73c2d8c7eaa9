"""The table of steppers, and the one place where a stepper is chosen."""

from collections.abc import Generator, Hashable
from typing import NamedTuple

from ferment.core.engine.base import Pass, StepperChoice
from ferment.gl.commands.replay import Replays
from ferment.gl.device import DeviceProfile, device
from ferment.gl.shaders import Shaders
from ferment.gl.shading.specialisation import ProgramSet, SpecialisationPolicy
from ferment.models.life.gpu.bit_grid import BitGrid
from ferment.models.life.gpu.steppers.base import MAX_GENERATIONS, Stepper, StepRequest
from ferment.models.life.gpu.steppers.column_sums import ColumnSums
from ferment.models.life.gpu.steppers.rule_table import RuleTable
from ferment.models.life.gpu.steppers.running_sums import RunningSums
from ferment.models.life.gpu.steppers.strips import Strips
from ferment.models.life.gpu.steppers.temporal_blocks import TemporalBlocks
from ferment.models.life.gpu.steppers.weighted import WeightedSums
from ferment.models.life.gpu.steppers.wide_blocks import WideBlocks
from ferment.models.life.gpu.tiles import TILE
from ferment.models.life.rules.lookup import AnyRule

# A step goes to the first that supports it and pays off. Every rule needs one that is generic, and always
# pays off.
STEPPERS: tuple[type[Stepper], ...] = (
    Strips,  # two-state and Generations rules of range 1 that count, on large grids on a card
    WideBlocks,  # two-state rules of range 1 that count, on large grids
    TemporalBlocks,  # all rules of range 1 but tables and Larger than Life
    RunningSums,  # long squares and diamonds of Larger than Life
    ColumnSums,  # its squares, diamonds and circles
    WeightedSums,  # its other neighbourhoods
    RuleTable,
)
MAX_PICKS = 256  # that are remembered


class Pick(NamedTuple):
    stepper: Stepper
    generations: int
    programs: ProgramSet


class StepperChooser:
    """Steps the bit grids of one world, one at a time."""

    def __init__(self, shaders: Shaders) -> None:
        self._shaders = shaders
        self._policy = SpecialisationPolicy(shaders)
        self._steppers = [kind() for kind in STEPPERS]
        self._replays = Replays(shaders)
        self._serving: tuple[BitGrid, AnyRule, DeviceProfile] | None = None  # what the steppers' textures were made for
        self._picks: dict[Hashable, Pick | None] = {}  # for that rule, as picking costs as much as a draw

    def choices(self, request: StepRequest) -> list[StepperChoice]:
        """Every stepper that supports a request, with each kind of shader that it has. The plainest comes first."""
        return [
            StepperChoice(stepper.name, specialised)
            for stepper in reversed(self._steppers)
            for specialised in (False, True)
            if stepper.supports(self._completed(request, specialised))
        ]

    def step(
        self, grid: BitGrid, request: StepRequest, choice: StepperChoice, ahead: int
    ) -> Generator[Pass, None, int]:
        """As `Stepper.step`. `ahead` generations are to come in all, which tells whether compiling will repay."""
        if self._serving != (grid, request.rule, device()):
            self.release()
            self._serving = grid, request.rule, device()
        request = request._replace(limit=min(request.limit, MAX_GENERATIONS))
        fastest = None if choice.specialised is False else self._pick(request, choice.name, True)

        def picked(specialised: bool) -> Pick:
            found = fastest if specialised else self._pick(request, choice.name, False)
            assert found, "every rule has a generic shader"
            return found

        def passes(specialised: bool) -> Generator[Pass, None, int]:
            stepper, generations, _ = picked(specialised)
            shape = request.area, generations, request.walls, *request.wall_uniforms.values()
            key = stepper, specialised, shape, request.rule.background(request.generation), *grid.fronts
            return self._replays.run(key, lambda: stepper.step(grid, self._completed(request, specialised)))

        return self._policy.run(
            passes,
            lambda specialised: picked(specialised).programs,
            cells=request.area.size.area * TILE.area,
            generations=ahead,
            forced=choice.specialised if fastest else False,
        )

    def release(self) -> None:
        for stepper in self._steppers:
            stepper.release()
        self._serving = None
        self._picks.clear()
        self._replays.clear()

    def _completed(self, request: StepRequest, specialised: bool) -> StepRequest:
        return request._replace(specialised=specialised, shaders_edited=not self._shaders.are_built_in)

    def _pick(self, request: StepRequest, name: str | None, specialised: bool) -> Pick | None:
        """The stepper of that name if it supports the request, and else the first that also pays off."""
        key = request.area, request.limit, request.walls, name, specialised, self._shaders.are_built_in
        if key not in self._picks:
            if len(self._picks) >= MAX_PICKS:
                self._picks.clear()
            request = self._completed(request, specialised)
            able = [stepper for stepper in self._steppers if stepper.supports(request)]
            named = [stepper for stepper in able if stepper.name == name]
            best = named or [stepper for stepper in able if stepper.pays_off(request, device())]
            self._picks[key] = (
                Pick(best[0], best[0].generations(request), best[0].program_set(request)) if best else None
            )
        return self._picks[key]
