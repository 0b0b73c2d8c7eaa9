"""What a stepper is, and what it is asked to do."""

from collections.abc import Callable, Generator, Iterable, Mapping
from enum import Enum, auto
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple, Protocol

from ferment.core.engine.base import Pass
from ferment.geometry.grid import Box
from ferment.gl.device import DeviceProfile
from ferment.gl.shading.specialisation import ProgramSet, ProgramSpec
from ferment.models.life.gpu.bit_grid import FADE_SHADER, BitGrid
from ferment.models.life.gpu.bit_plane import BitPlane
from ferment.models.life.gpu.states import age_planes, fading_defines
from ferment.models.life.gpu.tiles import HALO, TILE
from ferment.models.life.rules.lookup import AnyRule

PART_OF_STEP = Pass("step", False)
MAX_GENERATIONS = HALO.width * TILE.width  # in one step, as the halo is only so many cells deep
SHORT_PROGRAM = 0.25  # the `compile_weight` of one that takes no generation


class Walls(Enum):
    """Where a shader must hold the cells to the background, as they lie beyond a plane's edges."""

    NONE = auto()
    AROUND = auto()  # outside the grid that it steps
    PLACED = auto()  # it steps regions cut from all over a plane, and looks up where each came from


class StepRequest(NamedTuple):
    """What a bit grid is to step next."""

    rule: AnyRule
    area: Box  # of texels
    generation: int
    limit: int  # the most generations to take
    walls: Walls = Walls.NONE
    wall_uniforms: Mapping[str, Any] = MappingProxyType({})
    halo_filler: Callable[[BitPlane, int], None] | None = None  # makes the cells right to some distance beyond the area
    # The chooser sets these two.
    specialised: bool = False  # whether the rule is to be compiled in
    shaders_edited: bool = False  # if so, life/step.frag must be run as it is written

    def fill_halo(self, bit_planes: Iterable[BitPlane], generations: int) -> None:
        if self.halo_filler:
            for bit_plane in bit_planes:
                self.halo_filler(bit_plane, generations * self.rule.range)


class Stepper(Protocol):
    """One way to advance a bit grid. It is made with no arguments, and gets its textures at its first step."""

    name: ClassVar[str]

    def supports(self, request: StepRequest) -> bool:
        """Whether it gives the right cells here. That may not depend on the area's size or on the limit.

        Say no to `walls` that it cannot keep, to a kind of shader (`specialised`) that it lacks, and to
        `shaders_edited` if it would take the place of life/step.frag.
        """

    def pays_off(self, request: StepRequest, device: DeviceProfile) -> bool:
        """Whether it is faster here than the steppers after it in the table."""

    def generations(self, request: StepRequest) -> int:
        """How many one step takes: at least one, and at most the limit."""

    def program_set(self, request: StepRequest) -> ProgramSet:
        """The programs that `step` would draw with, so that the chooser can weigh compiling them.

        Like `pays_off`, it may not depend on the generation.
        """

    def step(self, grid: BitGrid, request: StepRequest) -> Generator[Pass, None, int]:
        """Draw the backs of all the grid's bit planes, and return how many generations they are ahead of the fronts.

        Call `request.fill_halo` before reading beyond the area. If the shader draws only the live cells, call
        `grid.age` afterwards. Cut long draws with `bands`, yield PART_OF_STEP between them, and leave the swap to the
        caller, which may drop the step at any yield. The draws are replayed for the next like request, so they may
        depend on the generation only through the rule's background, and on the limit only through `generations`.
        """

    def release(self) -> None:
        """Free its textures. It is also called before the first step with another grid or rule."""


def single_step_defines(request: StepRequest) -> dict[str, object]:
    """The walls' defines for a shader that takes one generation. Around a whole plane the halo then does their job."""
    return {"PLANE": 1, "PLACED": 1} if request.walls is Walls.PLACED else {}


def single_step_uniforms(grid: BitGrid, request: StepRequest) -> dict[str, Any]:
    """The cells and the walls, for a shader that takes one generation."""
    return {**grid.uniforms, **request.wall_uniforms, "backgrounds": request.rule.background(request.generation + 1)}


def ageing_programs(rule: AnyRule, *, specialised: bool) -> list[ProgramSpec]:
    """Those that `BitGrid.age` draws with."""
    return [ProgramSpec(FADE_SHADER, fading_defines(rule, specialised), SHORT_PROGRAM)] if age_planes(rule) else []


def as_passes(draws: Iterable[None]) -> Generator[Pass, None, None]:
    for _ in draws:
        yield PART_OF_STEP
