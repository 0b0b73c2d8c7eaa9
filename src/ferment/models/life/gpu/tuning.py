"""Measures from what size each way of stepping Life pays on this driver, once that costs less than the run has.

The measuring starts when the process has waited for the GPU for the profile's `measures_after`, and is given up if it
would take longer than that wait. So a short run never pays for it, and neither does one that the GPU keeps up with.
"""

import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from math import inf, isqrt

from ferment.geometry.grid import Size
from ferment.geometry.topology import Topology
from ferment.gl.context import may_use_compute
from ferment.gl.device import (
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
from ferment.gl.queue import QUEUE
from ferment.gl.shaders import Shaders
from ferment.gl.sources import ShaderError
from ferment.models.life.gpu import trials
from ferment.models.life.gpu.sparse.round_length import SHORTEST_ROUND
from ferment.models.life.gpu.steppers.base import MAX_GENERATIONS
from ferment.models.life.gpu.steppers.strips import CONWAY, Strips
from ferment.models.life.gpu.steppers.temporal_blocks import TemporalBlocks
from ferment.models.life.gpu.steppers.wide_blocks import WideBlocks
from ferment.models.life.gpu.tiles import TILE
from ferment.util.errors import OutOfRoom, warn

SIZES = [1 << power for power in range(11, 24, 2)]  # in texels: square grids from 512 cells a side to 32768
MAX_STEP_SECONDS = 0.1  # a size is left out if one step of it would take longer
STRIP_FACTORS = (1, 1 / 4, 2, 4)  # of the default `strips_at_once`
MIN_GAIN = 1.05
ROUNDS_TO_PAY = 4  # a grid is stepped sparsely if stepping all of it costs so many times a round's overhead
TIME_SHARE = 0.75  # of the wait, after which no trial is begun. The rest is for the one that is under way
STRIP_CHECKS = (CONWAY, Topology.TORUS), (replace(CONWAY, states=3), Topology.PLANE)

Times = Mapping[int, float]  # the seconds that a generation takes, by size

_attempts = 0
_waited_before = 0.0  # the last attempt


class OutOfTime(Exception):
    pass


def measure_if_due(shaders: Shaders) -> None:
    """Call between two steps. Each attempt that fails doubles the wait for the next."""
    global _attempts, _waited_before
    waited = QUEUE.waited_seconds - _waited_before
    if waited < device().measures_after * 2**_attempts or measurements().are_complete:
        return
    if can_be_measured() and shaders.may_compile and not shaders.folder:
        with suppress(OutOfTime, OutOfRoom):
            measure_device(TIME_SHARE * waited)
        _attempts += 1
        _waited_before = QUEUE.waited_seconds


def measure_device(seconds: float = inf) -> bool:
    """Measure all of the profile, and keep it. Returns False if that makes no sense here, and the defaults stand."""
    deadline = time.perf_counter() + seconds
    if not can_be_measured() or not (raced := race_launches()):
        return False
    with using_device(with_measurements(raced)):
        shaders = Shaders()
        if not shaders.are_built_in or not trials.equals_reference(
            shaders, TemporalBlocks.name, CONWAY, Topology.TORUS
        ):
            return False
        thresholds = _Tuning(shaders, deadline).thresholds()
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


class _Tuning:
    def __init__(self, shaders: Shaders, deadline: float) -> None:
        self._shaders = shaders
        self._deadline = deadline

    def thresholds(self) -> dict[str, int]:
        default = default_profile()
        plain = dict(self._plain_times())
        wide = {size: self._seconds(WideBlocks.name, size) for size in plain}
        best = {size: min(plain[size], wide[size]) for size in plain}
        largest = max(plain)
        at_once, strips_from = default.strips_at_once, None
        if may_use_compute() and self._strips_are_right():
            at_once = min(
                (int(factor * default.strips_at_once) for factor in STRIP_FACTORS),
                key=lambda count: self._strips_seconds(count, largest),
            )
            strips = {size: self._strips_seconds(at_once, size) for size in plain}
            strips_from = pays_from(strips, best)
            best[largest] = min(best[largest], strips[largest])
        self._check_time()
        overhead = trials.round_seconds(self._shaders) / (SHORTEST_ROUND * best[largest] / largest)
        return {
            "strips_from": strips_from or NEVER,
            "strips_at_once": at_once,
            "wide_blocks_from": pays_from(wide, plain) or max(default.wide_blocks_from, 2 * largest),
            "round_overhead": nearest_power_of_two(overhead, default.round_overhead),
            "sparse_from": nearest_power_of_two(ROUNDS_TO_PAY * overhead, default.sparse_from),
        }

    def _plain_times(self) -> Iterator[tuple[int, float]]:
        """Those of temporal blocks, at the sizes that take this device neither too long nor too much memory."""
        for size in SIZES:
            if size > max(SIZES[0], 4 * device().draw_texels):
                return
            seconds = self._seconds(TemporalBlocks.name, size)
            yield size, seconds
            if 4 * seconds * MAX_GENERATIONS > MAX_STEP_SECONDS:
                return

    def _strips_are_right(self) -> bool:
        for rule, topology in STRIP_CHECKS:
            self._check_time()
            with suppress(ShaderError):
                if trials.equals_reference(self._shaders, Strips.name, rule, topology):
                    continue
            warn(f'the stepper "{Strips.name}" fails its test on this driver, so it is not used.')
            return False
        return True

    def _strips_seconds(self, at_once: int, size: int) -> float:
        with using_device(replace(device(), strips_at_once=at_once)):
            return self._seconds(Strips.name, size)

    def _seconds(self, stepper: str, size: int) -> float:
        self._check_time()
        side = isqrt(size * TILE.area)
        return trials.generation_seconds(self._shaders, stepper, Size(side, side))

    def _check_time(self) -> None:
        if time.perf_counter() > self._deadline:
            raise OutOfTime
