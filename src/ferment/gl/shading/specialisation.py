"""When to compile parameters into a shader. This one policy serves all models.

A *generic* shader takes any rule of its family as uniforms. A *specialised* one has one rule compiled in and is
several times as fast, but all stands still while it compiles. So a rule runs on the generic shader until the time
that it has spent there, in all worlds, plus the time that the present call would still spend, equals the time to
compile.
"""

from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing, nullcontext
from typing import NamedTuple, TypeVar

from ferment.gl.commands.queue import QUEUE, Timing
from ferment.gl.device import device
from ferment.gl.shaders import Defines, Shaders
from ferment.gl.shading.programs import Program

MAX_RULES = 4096  # whose time is remembered

Y = TypeVar("Y")
R = TypeVar("R")


class ProgramSpec(NamedTuple):
    shader: str
    defines: Defines
    compile_weight: float = 1  # its share of compile time. One under 1 is not used for estimates


class ProgramSet(NamedTuple):
    """The generic or the specialised way to do some work."""

    programs: Sequence[ProgramSpec]  # all that it would draw with
    identity: object  # its repr is the same whenever the same rule or family runs, for however many generations
    work: float = 0  # of the generic one for each cell and generation, in texels of an ordinary shader


class Quote(NamedTuple):
    """What it would take to specialise some work."""

    generic: ProgramSet
    family: str  # the identity of that
    rule: str  # and of the specialised set
    needed: list[ProgramSpec]  # those of its programs that would have to be compiled
    price: float  # in seconds


_seconds_spent: OrderedDict[str, float] = OrderedDict()  # on the generic set, by the specialised one's identity
# The latest specialised programs, each with its set's identity, by the generic set's identity.
_lately_compiled: defaultdict[str, deque[tuple[str, ProgramSpec]]] = defaultdict(lambda: deque(maxlen=4))


class SpecialisationPolicy:
    """For one world."""

    def __init__(self, shaders: Shaders) -> None:
        self._shaders = shaders
        self._seconds_per_work = 0.0  # of the generic shaders, as last measured
        self._rule = ""  # the identity of the specialised set that the next two belong to
        self._passes = 0
        self._uncharged_work = 0.0
        self._question: object = None  # all that the last quote depended on
        self._answer: Quote | None = None

    def run(
        self,
        passes: Callable[[bool], Generator[Y, None, R]],
        program_set: Callable[[bool], ProgramSet],
        *,
        cells: int,
        generations: int,
        forced: bool | None,
    ) -> Generator[Y, None, R]:
        """Do some work, by the generic or the specialised shaders, and return what it returns.

        `passes` starts the work and `program_set` describes it. Each takes whether it is to be specialised. The generic
        passes may be dropped part way, and the work begun again. `cells` and `generations` say how much of the same
        work is to come. Unless `forced` is None, it decides.
        """
        if forced is None and (quote := self._quote(program_set, cells)):
            generic, family, rule, needed, price = quote
            self._turn_to(rule)
            with closing(passes(False)) as steps:
                while not self._repays(price, cells * generations * generic.work):
                    done = self._run_pass(steps)
                    if isinstance(done, StopIteration):
                        return done.value
                    yield done
            _seconds_spent.pop(rule, None)
            _lately_compiled[family].extend((rule, program) for program in needed)
        return (yield from passes(forced is not False))

    def _quote(self, program_set: Callable[[bool], ProgramSet], cells: int) -> Quote | None:
        """None if the specialised programs are ready. The answer is kept, as it costs more than a replayed step."""
        specialised = program_set(True)
        question = specialised, cells, Program.fresh_draws, self._shaders.revision  # a replay compiles nothing
        if question != self._question:
            self._answer = None
            if needed := self._missing(specialised):
                generic = program_set(False)
                rule, family = repr(specialised.identity), repr(generic.identity)
                self._answer = Quote(generic, family, rule, needed, self._price(generic, family, rule, needed, cells))
            self._question = question
        return self._answer

    def _missing(self, program_set: ProgramSet) -> list[ProgramSpec]:
        """The programs that would have to be compiled."""
        return [
            each for each in program_set.programs if self._shaders.compile_seconds(each.shader, each.defines) is None
        ]

    def _turn_to(self, rule: str) -> None:
        if rule != self._rule:
            self._rule = rule
            self._passes = 0
            self._uncharged_work = 0.0

    def _repays(self, price: float, work_ahead: float) -> bool:
        seconds = _seconds_spent.get(self._rule, 0.0) + work_ahead * self._seconds_per_work
        return seconds >= price and self._shaders.may_compile

    def _run_pass(self, passes: Generator[Y, None, R]) -> Y | StopIteration:
        """Timing slows a small world down, so once the speed is known only passes 1, 2, 4, 8 and so on are timed."""
        work = QUEUE.work
        timed = (self._passes + 1).bit_count() == 1 or not self._seconds_per_work
        done: Y | StopIteration
        with QUEUE.timed(self._measured) if timed else nullcontext():
            try:
                done = next(passes)
            except StopIteration as end:
                done = end.with_traceback(None)  # which would tie this frame, and so the world, into a cycle
        self._passes += QUEUE.work > work  # one that draws nothing cannot be timed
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
            _seconds_spent[self._rule] = _seconds_spent.pop(self._rule, 0.0) + seconds
            if len(_seconds_spent) > MAX_RULES:
                _seconds_spent.popitem(last=False)

    def _price(self, generic: ProgramSet, family: str, rule: str, needed: list[ProgramSpec], cells: int) -> float:
        """How many seconds more it takes to compile the `needed` programs than to use the generic ones."""
        lately = _lately_compiled[family]
        # Specialised programs tell best, as the generic ones are nearly always in the driver's cache.
        known = self._compile_speed(program for _, program in lately) or self._compile_speed(generic.programs)
        if self._missing(generic):
            # Before a family's first program there is nothing to measure, and one or the other must be compiled.
            # Small worlds tend to come in numbers, with many rules, so they get the generic one.
            first_of_family = known is None and cells >= device().specialise_first_from
            if first_of_family or any(compiled == rule for compiled, _ in lately):
                return 0.0
        return float("inf") if known is None else known * sum(program.compile_weight for program in needed)

    def _compile_speed(self, programs: Iterable[ProgramSpec]) -> float | None:
        """Seconds for each unit of `compile_weight`: the worst among some programs, as the others came from a cache."""
        timed = [(self._shaders.compile_seconds(each.shader, each.defines), each.compile_weight) for each in programs]
        return max(
            (
                seconds / compile_weight
                for seconds, compile_weight in timed
                if seconds is not None and compile_weight >= 1
            ),
            default=None,
        )
