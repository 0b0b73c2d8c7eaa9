"""How fast a shader copies one texture to another. That is the machine's speed, to which each row is compared."""

import time
from statistics import median

import numpy as np

from ferment.geometry.grid import Size
from ferment.gl.commands.queue import QUEUE
from ferment.gl.shaders import Shaders
from ferment.gl.target import TEXEL_BYTES, PingPong
from ferment.study.bench.sizing import Load, size_by_time

LEAST = Load(2048, 4)  # texels a side, and copies. This is 64 MiB, to be clear of most caches
MOST = Load(4096, 4096)
ROUNDS = 3
NOISE_ROWS = 64


def copy_speed(shaders: Shaders) -> float:
    """Return the bytes a second that are copied. Each is read once and written once."""
    load = size_by_time(lambda load: _seconds_to_copy(shaders, load), LEAST, MOST, warm_up=0).load
    return load.steps * load.side**2 * TEXEL_BYTES / median(_seconds_to_copy(shaders, load) for _ in range(ROUNDS))


def _seconds_to_copy(shaders: Shaders, load: Load) -> float:
    targets = PingPong(Size(load.side, load.side))
    try:
        # A card compresses a texture of zeros, and would copy it faster than its memory allows.
        noise = np.random.default_rng(1).integers(1 << 32, size=(NOISE_ROWS, load.side, 4), dtype=np.uint32)
        for y in range(0, load.side, NOISE_ROWS):
            targets.front.write(0, y, noise)
        QUEUE.finish()
        began = time.perf_counter()
        for _ in range(load.steps):
            shaders.draw("lib/copy.frag", targets.back.framebuffer, targets.back.box, {"source": targets.front.texture})
            targets.swap()
        QUEUE.finish()
        return time.perf_counter() - began
    finally:
        targets.release()
