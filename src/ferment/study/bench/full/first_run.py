"""Times a world's first steps in a fresh process, as a user's script meets them: compiling included."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

from ferment.util.errors import FermentError

SCRIPT = """
import json, sys, time
import ferment

source, options, steps = json.load(sys.stdin)
world = ferment.load(source, **options)
world.cells((0, 0, 1, 1))  # reading a cell waits for the GPU
began = time.perf_counter()
world.step(steps)
world.cells((0, 0, 1, 1))
print(json.dumps([time.perf_counter() - began, world.stats()]))
"""
CACHE_VARIABLES = ("MESA_SHADER_CACHE_DIR", "__GL_SHADER_DISK_CACHE_PATH")  # Mesa's and NVIDIA's


class FirstRun(NamedTuple):
    seconds: float
    stats: dict[str, Any]


def first_run(source: str, options: dict[str, Any], steps: int, cache: Path) -> FirstRun:
    """Load and step a world in a new process. The driver is asked to keep compiled shaders in the folder `cache`."""
    done = subprocess.run(
        [sys.executable, "-P", "-c", SCRIPT],  # -P, or a ferment.py in the working directory would be imported
        input=json.dumps([source, options, steps]),
        env=os.environ | dict.fromkeys(CACHE_VARIABLES, str(cache)),
        capture_output=True,
        text=True,
    )
    if done.returncode:
        reason = done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}"
        raise FermentError(f"the benchmark's run in a fresh process failed: {reason}")
    return FirstRun(*json.loads(done.stdout.splitlines()[-1]))
