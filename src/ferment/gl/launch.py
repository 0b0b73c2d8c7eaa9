"""Whether passes are launched as fragment shaders or as compute shaders.

Data-centre cards run fragment shaders on a few of their cores, and compute shaders on all. No call tells which kind
of card this is, so the two launches race, once for each driver. The winner's time also gives the size of a draw.
"""

import time
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ferment.geometry.grid import Size
from ferment.gl.commands.queue import QUEUE
from ferment.gl.context import LAUNCH_VARIABLE, context, has_compute, launch_asked_for, may_use_compute
from ferment.gl.device import can_be_measured, default_profile, device, keep_measurements, nearest_power_of_two
from ferment.gl.measurements import MAX_DRAW_TEXELS, MIN_DRAW_TEXELS, Measurements
from ferment.gl.shading.compute import as_compute
from ferment.gl.shading.programs import Program, compiled
from ferment.gl.shading.sources import ShaderError, built_in_files
from ferment.gl.target import PingPong
from ferment.util.errors import BadInput, warn

RACE_SHADER = "lib/race.frag"
RACE_WIDTH = 1024
DRAWS = 4
HEATS = 3
# Compute has no depth test, without which Revolution does twice the work. So a narrow win would be a loss.
MIN_GAIN = 2


def chosen_launch(*, may_race: bool) -> str:
    """One of LAUNCHES: the one that the environment names, or else the faster."""
    asked = launch_asked_for()
    if asked == "compute" and not has_compute():
        raise BadInput(
            f"{LAUNCH_VARIABLE}=compute needs OpenGL 4.3, and this driver has {context().info['GL_VERSION']}. "
            f"Unset {LAUNCH_VARIABLE}."
        )
    if asked or not may_race:
        return asked or "fragment"
    if device().launch is None and can_be_measured() and (raced := race_launches()):
        keep_measurements(raced)
    return device().launch or "fragment"


def race_launches() -> Measurements | None:
    """Measure the launch and the size of a draw. Returns None if the driver draws nothing that can be timed."""
    default = default_profile()
    size = Size(RACE_WIDTH, default.draw_texels // RACE_WIDTH // 2)
    files = built_in_files()
    shader = files.expand(RACE_SHADER)
    seconds, expected = _race(compiled(files.expand("lib/areas.vert"), shader), size)
    if not expected.any():
        return None
    launch: Literal["fragment", "compute"] = "fragment"
    if may_use_compute() and (rewritten := as_compute(shader)):
        try:
            compute_seconds, found = _race(compiled(None, rewritten), size)
        except ShaderError:
            compute_seconds, found = 0, ~expected
        if not np.array_equal(found, expected):
            warn("this driver's compute shaders fail their test, so only fragment shaders are used.")
        elif MIN_GAIN * compute_seconds <= seconds or launch_asked_for() == "compute":
            launch, seconds = "compute", compute_seconds
    texels = nearest_power_of_two(default.draw_seconds * DRAWS * size.area / seconds, default.draw_texels)
    return Measurements(launch=launch, draw_texels=min(max(texels, MIN_DRAW_TEXELS), MAX_DRAW_TEXELS))


def _race(program: Program, size: Size) -> tuple[float, NDArray[Any]]:
    """The best time, and what was drawn."""
    times = []
    targets = PingPong(size)
    try:
        for _ in range(1 + HEATS):  # the first compiles
            QUEUE.finish()
            began = time.perf_counter()
            for _ in range(DRAWS):
                program.draw(targets.back.framebuffer, {"source": targets.front.texture}, [targets.back.box])
                targets.swap()
            QUEUE.finish()
            times.append(time.perf_counter() - began)
        return min(times[1:]), targets.front.read()
    finally:
        targets.release()
