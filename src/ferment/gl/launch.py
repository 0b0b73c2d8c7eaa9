"""Whether passes are launched as fragment shaders or as compute shaders.

Data-centre cards run fragment shaders on a few of their cores, and compute shaders on all. No call tells which kind
of card this is, so the two launches race once in each process.
"""

import time
from functools import cache

from ferment.geometry.grid import Size
from ferment.gl.compute import as_compute
from ferment.gl.context import COMPUTE_VERSION, LAUNCH_VARIABLE, context, launch_asked_for
from ferment.gl.device import device
from ferment.gl.programs import Program, compiled
from ferment.gl.queue import QUEUE
from ferment.gl.sources import ShaderError, ShaderFiles
from ferment.gl.target import PingPong
from ferment.util.errors import BadInput, warn

RACE_SIZE = Size(1024, 512)
DRAWS = 4
HEATS = 3
# Compute has no depth test, without which Revolution does twice the work. So a narrow win would be a loss.
MIN_GAIN = 2


def has_compute() -> bool:
    return context().version_code >= COMPUTE_VERSION


def chosen_launch(*, may_race: bool) -> str:
    """One of LAUNCHES: the one that the environment names, or else the faster."""
    asked = launch_asked_for()
    if asked == "compute" and not has_compute():
        raise BadInput(
            f"{LAUNCH_VARIABLE}=compute needs OpenGL 4.3, and this driver has {context().info['GL_VERSION']}. "
            f"Unset {LAUNCH_VARIABLE}."
        )
    return asked or (_winner() if may_race and has_compute() and device().races_launches else "fragment")


@cache
def _winner() -> str:
    files = ShaderFiles()
    shader = files.expand("lib/race.frag")
    rewritten = as_compute(shader)
    assert rewritten
    usual_seconds, expected = _race(compiled(files.expand("lib/areas.vert"), shader))
    try:
        seconds, found = _race(compiled(None, rewritten))
    except ShaderError:
        seconds, found = 0, None
    if found != expected:
        warn("this driver's compute shaders fail their test, so only fragment shaders are used.")
        return "fragment"
    return "compute" if MIN_GAIN * seconds <= usual_seconds else "fragment"


def _race(program: Program) -> tuple[float, bytes]:
    """The best time, and what was drawn."""
    times = []
    targets = PingPong(RACE_SIZE)
    try:
        for _ in range(1 + HEATS):  # the first compiles
            QUEUE.finish()
            began = time.perf_counter()
            for _ in range(DRAWS):
                program.draw(targets.back.framebuffer, {"source": targets.front.texture}, [targets.back.box])
                targets.swap()
            QUEUE.finish()
            times.append(time.perf_counter() - began)
        return min(times[1:]), targets.front.read().tobytes()
    finally:
        targets.release()
