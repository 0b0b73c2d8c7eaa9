"""Measures from what size each way of stepping Life pays on this driver, once that costs less than the run has.

The measuring starts when the process has stepped Life for the profile's `measures_after`. It takes one trial between
two steps, and pauses whenever it has taken nearly as long as the stepping. So a short run never pays for it.
"""

import time
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from math import inf, isqrt
from typing import TypeVar

from ferment.geometry.grid import Size
from ferment.geometry.topology import Topology
from ferment.gl.commands.queue import QUEUE
from ferment.gl.context import may_use_compute
from ferment.gl.device import (
    DeviceProfile,
    can_be_measured,
    default_profile,
    device,
    keep_measurements,
    measurements,
    nearest_power_of_two,
    using_device,
    with_measurements,
)
from ferment.gl.launch import race_launches
from ferment.gl.measurements import NEVER, Measurements
from ferment.gl.shaders import Shaders
from ferment.gl.shading.sources import ShaderError
from ferment.models.life.gpu import trials
from ferment.models.life.gpu.sparse.round_length import SHORTEST_ROUND
from ferment.models.life.gpu.steppers.base import MAX_GENERATIONS
from ferment.models.life.gpu.steppers.strips import CONWAY, MIN_GENERATIONS, Strips
from ferment.models.life.gpu.steppers.temporal_blocks import TemporalBlocks
from ferment.models.life.gpu.steppers.wide_blocks import WideBlocks
from ferment.models.life.gpu.tiles import TILE
from ferment.util.errors import OutOfRoom, warn
from ferment.util.work import Work, finish

SIZES = [1 << power for power in range(11, 24, 2)]  # in texels: square grids from 512 cells a side to 32768
MAX_STEP_SECONDS = 0.1  # a size is left out if one step of it would take longer
STRIP_FACTORS = (1, 1 / 4, 2, 4)  # of the default `strips_at_once`
MIN_GAIN = 1.05
MIN_LOSS = 1.2  # for a stepper to be used less than it is by default
ROUNDS_TO_PAY = 4  # a grid is stepped sparsely if stepping all of it costs so many times a round's overhead
MAX_GAP = 1  # seconds from one step to the next, beyond which the process may have been idle
TRIAL_SECONDS = 2  # that one may take, with its compiling
STRIP_CHECKS = (CONWAY, Topology.TORUS), (replace(CONWAY, states=3), Topology.PLANE)

T = TypeVar("T")
Times = Mapping[int, float]  # the seconds that a generation takes, by size


class Schedule:
    """Measures the device a trial at a time, in the course of a long run."""

    def __init__(self) -> None:
        self.is_off = False  # as where processes share the device, which would spoil the timings
        self._trials: Iterator[None] | None = None
        self._stepped = self._spent = 0.0  # seconds: on the run, and on trials
        self._last = -inf, QUEUE.waited_seconds  # the time at the last step, and the GPU's share until then

    def between_steps(self, shaders: Shaders, limit: int) -> None:
        """`limit` generations are to come. A run that takes few at a time has no use for another stepper."""
        if self.is_off or limit < MIN_GENERATIONS:
            return
        began = time.perf_counter()
        gap, waited = began - self._last[0], QUEUE.waited_seconds - self._last[1]
        self._stepped += gap if gap < MAX_GAP else waited
        try:
            if self._stepped >= max(device().measures_after, self._spent + TRIAL_SECONDS):
                self._take_trial(shaders)
        finally:
            self._last = time.perf_counter(), QUEUE.waited_seconds
            self._spent += self._last[0] - began

    def _take_trial(self, shaders: Shaders) -> None:
        if measurements().are_complete:
            self.is_off = True
        elif can_be_measured() and shaders.may_compile and not shaders.folder:
            self._trials = self._trials or _measuring()
            try:
                next(self._trials)
            except (StopIteration, OutOfRoom):
                self.is_off = True


SCHEDULE = Schedule()


def measure_device() -> bool:
    """Measure all of the profile, and keep it. Returns False if that makes no sense here, and the defaults stand."""
    return can_be_measured() and finish(_measuring())


def _measuring() -> Generator[None, None, bool]:
    """Yields between trials."""
    if not (raced := race_launches()):
        return False
    tuning = _Tuning(with_measurements(raced))
    if not (yield from tuning.is_possible()):
        return False
    thresholds = yield from tuning.thresholds()
    keep_measurements(Measurements(**{**dict(raced), **thresholds}))
    return True


def pays_from(times: Times, rival: Times) -> int | None:
    """The least size from which one is clearly faster than another at all that were timed."""
    found = None
    for size in sorted(times, reverse=True):
        if MIN_GAIN * times[size] > rival[size]:
            break
        found = size
    return found


def _wide_blocks_from(wide: Times, plain: Times) -> int:
    default = default_profile().wide_blocks_from
    measured = pays_from(wide, plain) or max(default, 2 * max(plain))
    is_slower = any(wide[size] > MIN_LOSS * plain[size] for size in plain if size >= default)
    return measured if is_slower else min(measured, default)


class _Tuning:
    """Its methods yield before each trial."""

    def __init__(self, profile: DeviceProfile) -> None:
        self._profile = profile
        self._shaders = Shaders()

    def is_possible(self) -> Generator[None, None, bool]:
        if not self._shaders.are_built_in:
            return False
        return (yield from self._trial(trials.equals_reference, TemporalBlocks.name, CONWAY, Topology.TORUS))

    def thresholds(self) -> Generator[None, None, dict[str, int]]:
        default = default_profile()
        plain = yield from self._plain_times()
        wide = yield from self._times(WideBlocks.name, plain)
        best = {size: min(plain[size], wide[size]) for size in plain}
        largest = max(plain)
        strips_from = None
        if may_use_compute() and (yield from self._strips_are_right()):
            yield from self._fit_strips(largest)
            strips = yield from self._times(Strips.name, plain)
            strips_from = pays_from(strips, best)
            best[largest] = min(best[largest], strips[largest])
        overhead = (yield from self._trial(trials.round_seconds)) / (SHORTEST_ROUND * best[largest] / largest)
        return {
            "strips_from": strips_from or NEVER,
            "strips_at_once": self._profile.strips_at_once,
            "wide_blocks_from": _wide_blocks_from(wide, plain),
            "round_overhead": nearest_power_of_two(overhead, default.round_overhead),
            "sparse_from": nearest_power_of_two(ROUNDS_TO_PAY * overhead, default.sparse_from),
        }

    def _plain_times(self) -> Generator[None, None, Times]:
        """Those of temporal blocks, at the sizes that take this device neither too long nor too much memory."""
        times = {}
        for size in SIZES:
            times[size] = yield from self._seconds(TemporalBlocks.name, size)
            if size > self._profile.draw_texels or 4 * times[size] * MAX_GENERATIONS > MAX_STEP_SECONDS:
                break
        return times

    def _strips_are_right(self) -> Generator[None, None, bool]:
        for rule, topology in STRIP_CHECKS:
            with suppress(ShaderError):
                if (yield from self._trial(trials.equals_reference, Strips.name, rule, topology)):
                    continue
            warn(f'the stepper "{Strips.name}" fails its test on this driver, so it is not used.')
            return False
        return True

    def _fit_strips(self, size: int) -> Work:
        """Go on with the `strips_at_once` that is fastest at this size."""
        times = {}
        for factor in STRIP_FACTORS:
            self._profile = replace(self._profile, strips_at_once=int(factor * default_profile().strips_at_once))
            times[self._profile] = yield from self._seconds(Strips.name, size)
        self._profile = min(times, key=times.__getitem__)

    def _times(self, stepper: str, sizes: Iterable[int]) -> Generator[None, None, Times]:
        times = {}
        for size in sizes:
            times[size] = yield from self._seconds(stepper, size)
        return times

    def _seconds(self, stepper: str, size: int) -> Generator[None, None, float]:
        side = isqrt(size * TILE.area)
        return self._trial(trials.generation_seconds, stepper, Size(side, side))

    def _trial(self, trial: Callable[..., T], *arguments: object) -> Generator[None, None, T]:
        yield
        with using_device(self._profile):
            return trial(self._shaders, *arguments)
