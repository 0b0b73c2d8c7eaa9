"""When to compile a rule into the shader.

A *general* program takes any rule of its family as uniforms. A rule's *own* program is two to eight times as
fast, but all stands still while it compiles. So a rule runs on the general one until the time that it has
spent there, in all worlds, plus the time that the present call would still spend, equals the time to compile.
"""

from collections import OrderedDict, defaultdict, deque
from collections.abc import Generator, Iterator
from contextlib import closing, nullcontext

from ferment.core.engine.base import Pass
from ferment.geometry.grid import Box
from ferment.gl.queue import QUEUE, Timing
from ferment.gl.shaders import Shaders
from ferment.models.life.gpu.steppers.plan import Draw, Plan

MAX_RULES = 4096  # whose time is remembered
# Before a family's first program there is nothing to measure, and one or the other must be compiled. From this
# many texels (512 x 512 cells) it is the rule's own. Smaller worlds tend to come in numbers, with many rules.
LARGE_AREA = 2048

_seconds_spent: OrderedDict[str, float] = OrderedDict()  # on the general program, by the key of the own plan
# The latest own programs, as (the plan's key, its draw), by the key of the general plan.
_lately_compiled: defaultdict[str, deque[tuple[str, Draw]]] = defaultdict(lambda: deque(maxlen=4))


def missing(shaders: Shaders, plan: Plan) -> list[Draw]:
    """The programs that would have to be compiled."""
    return [draw for draw in plan.programs if shaders.compile_seconds(draw.shader, draw.defines) is None]


class Tuner:
    """For one world."""

    def __init__(self, shaders: Shaders) -> None:
        self._shaders = shaders
        self._seconds_per_work = 0.0  # of the general programs, as last measured
        self._key = ""  # of the own plan that the next two belong to
        self._passes = 0
        self._uncharged_work = 0.0

    def try_general(
        self, passes: Generator[Pass, None, None], general: Plan, own: Plan, area: Box, limit: int
    ) -> Generator[Pass, None, bool]:
        """Walk the general plan's passes. Gives up, and returns False, once the own plan is worth compiling."""
        if own.key != self._key:
            self._key = own.key
            self._passes = 0
            self._uncharged_work = 0.0
        needed = missing(self._shaders, own)
        price = self._price(general, own, needed, area)
        work_ahead = limit * area.size.area * general.kernel.cost / general.kernel.generations
        with closing(passes):
            while True:
                seconds = _seconds_spent.get(self._key, 0.0) + work_ahead * self._seconds_per_work
                if seconds >= price and self._shaders.may_compile:
                    _seconds_spent.pop(self._key, None)
                    _lately_compiled[general.key].extend((self._key, draw) for draw in needed)
                    return False
                done = self._run_pass(passes)
                if done is None:
                    return True
                yield done

    def _run_pass(self, passes: Iterator[Pass]) -> Pass | None:
        """Timing slows a small world down, so once the speed is known only passes 1, 2, 4, 8 and so on are timed."""
        self._passes += 1
        work = QUEUE.work
        timed = self._passes.bit_count() == 1 or not self._seconds_per_work
        with QUEUE.timed(self._measured) if timed else nullcontext():
            done = next(passes, None)
        self._uncharged_work += QUEUE.work - work
        self._charge()
        return done

    def _measured(self, timing: Timing) -> None:
        self._seconds_per_work = timing.seconds / timing.work
        self._charge()

    def _charge(self) -> None:
        if self._seconds_per_work:
            seconds = self._uncharged_work * self._seconds_per_work
            self._uncharged_work = 0.0
            _seconds_spent[self._key] = _seconds_spent.pop(self._key, 0.0) + seconds
            if len(_seconds_spent) > MAX_RULES:
                _seconds_spent.popitem(last=False)

    def _price(self, general: Plan, own: Plan, needed: list[Draw], area: Box) -> float:
        """How many seconds more it takes to compile the `needed` programs than to use the general ones."""
        lately = _lately_compiled[general.key]
        # Own programs tell best, as the general ones are nearly always in the driver's cache.
        known = self._compile_speed([draw for _, draw in lately]) or self._compile_speed(general.programs)
        if missing(self._shaders, general):
            first_of_family = known is None and area.size.area >= LARGE_AREA
            if first_of_family or any(key == own.key for key, _ in lately):
                return 0.0
        return float("inf") if known is None else known * sum(map(_length, needed))

    def _compile_speed(self, draws: list[Draw]) -> float | None:
        """Seconds for each unit of `_length`: the worst among the draws' programs, as others came from a cache."""
        timed = [(self._shaders.compile_seconds(draw.shader, draw.defines), draw) for draw in draws if draw.generations]
        return max((seconds / _length(draw) for seconds, draw in timed if seconds is not None), default=None)


def _length(draw: Draw) -> float:
    """Of a program's code. The generations of a draw are unrolled."""
    return draw.generations or 0.25
