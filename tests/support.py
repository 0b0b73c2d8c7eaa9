"""Helpers that several test folders share."""

import contextlib
import hashlib
import io
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

import ferment
from ferment.cli.main import main
from ferment.core.engine.base import StepperChoice
from ferment.sources import Options, from_source
from tests.gl.watching import each_draw

ROOT = Path(__file__).parents[1]
GLIDER = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]], np.uint8)
SOFTPIPE = {"GALLIUM_DRIVER": "softpipe", "LIBGL_ALWAYS_SOFTWARE": "1"}
ZINK = {"GALLIUM_DRIVER": "zink", "LIBGL_ALWAYS_SOFTWARE": "1"}
STRICT_33 = {"MESA_GL_VERSION_OVERRIDE": "3.3", "MESA_GLSL_VERSION_OVERRIDE": "330"}


def unavailable(reason):
    """A developer's machine may lack a tool. CI may not."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def require(program):
    return shutil.which(program) or unavailable(f"{program} is not installed")


def require_mesa():
    from ferment.gl.context import context

    if "Mesa" not in context().info["GL_VERSION"]:
        unavailable("this test needs Mesa")


def cli(*arguments):
    """Run a command in this process."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err), pytest.raises(SystemExit) as ended:
        main([str(argument) for argument in arguments])
    return SimpleNamespace(status=ended.value.code or 0, out=out.getvalue(), err=err.getvalue())


def python(*arguments, cwd=ROOT, **environment):
    """Run Python in a process of its own. A variable set to None is removed."""
    variables = {k: v for k, v in {**os.environ, **environment}.items() if v is not None}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=variables, capture_output=True, text=True, timeout=280)


@contextlib.contextmanager
def running(*arguments, module="ferment", **options):
    """A command in a process of its own. At the end it is killed, with all that it started."""
    with subprocess.Popen([sys.executable, "-m", module, *map(str, arguments)], **options) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(psutil.NoSuchProcess):
                for each in [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]:
                    each.kill()


def wait_until(condition, process=None, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert process is None or process.poll() is None, "the process ended early"
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


def edit_file(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def checksum(*arrays):
    return hashlib.sha256(b"".join(np.ascontiguousarray(array).tobytes() for array in arrays)).hexdigest()[:16]


def cropped(cells):
    ys, xs = np.nonzero(cells)
    return cells[ys.min() : ys.max() + 1, xs.min() : xs.max() + 1] if ys.size else cells[:0, :0]


def from_text(folder, text, **options):
    path = folder / "pattern.rle"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return ferment.load(path, **options)


def spec(source, **options):
    return from_source(source, Options.parse(options))


@contextlib.contextmanager
def watching_draws():
    """A list that gains the name and the defines of each shader that is drawn."""
    drawn = []
    with each_draw(lambda draw: drawn.append((draw.name, draw.defines))):
        yield drawn


def use_stepper(world, name=None, *, specialised=None, sparse=None):
    """Choose how a world on the GPU is stepped."""
    world._simulation.stepper = StepperChoice(name, specialised, sparse)


def whole_state(world):
    """All that decides a world's future, in a form that compares equal across engines."""
    simulation = world._simulation
    cells = {name: checksum(world.field(name)) for name in simulation.model.stored_names}
    return world.bounds, world.stats(), dict(world.parameters), simulation.reader.values(), cells
