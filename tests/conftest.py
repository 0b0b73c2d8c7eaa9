import contextlib
import os
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

import imgui_bundle  # noqa: F401 (on Wayland it must be loaded before any test imports glfw)
import pytest
from hypothesis import HealthCheck, settings

from ferment.core.simulation.simulation import Simulation
from ferment.gl.context import context
from ferment.gl.device import device, using_device
from ferment.gl.shading.sources import write_copies
from tests.gl.clocks import use_fixed_times
from tests.gl.dirt import make_new_textures_dirty
from tests.support import require

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
make_new_textures_dirty()

# No test may read or write the user's device profile, but the driver's shader cache stays where it is.
os.environ.setdefault("MESA_SHADER_CACHE_DIR", os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache"))
_cache = tempfile.TemporaryDirectory(prefix="ferment-cache-")
os.environ["XDG_CACHE_HOME"] = _cache.name
os.environ["FERMENT_GOLLY_RULES"] = ""  # no test may depend on the rule files of an installed Golly
FOLDER_VARIABLES = ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME")
# Mesa's shader cache reads the environment from its own thread. Adding a variable can move the
# environment from under it, and changing one cannot, so these exist before any context does.
for variable in (*FOLDER_VARIABLES, "FERMENT_LAUNCH"):
    os.environ.setdefault(variable, "")
# Most of the time would go into llvmpipe's optimiser. tests/gl/test_drivers.py also runs with it.
os.environ.setdefault("GALLIVM_PERF", "nopt")


@pytest.fixture(scope="session", autouse=True)
def kept_context():
    """Tests reach below the public calls, so their thread keeps the context. Those of threads start a process."""
    context()


@pytest.fixture(scope="session")
def homes(tmp_path_factory):
    return tmp_path_factory.mktemp("homes")


@pytest.fixture(autouse=True)
def own_folders(homes, monkeypatch):
    """No test may touch the user's own settings."""
    for name in FOLDER_VARIABLES:  # not by `mktemp`, which lists all earlier folders to number the next
        monkeypatch.setenv(name, tempfile.mkdtemp(dir=homes))


@pytest.fixture(autouse=True)
def fixed_times(monkeypatch):
    """No test may depend on how fast the machine compiles or draws."""
    use_fixed_times(monkeypatch)


@pytest.fixture
def on_device():
    """`on_device(draw_texels=400)` changes some fields of the device's profile for the rest of the test."""
    with contextlib.ExitStack() as stack:
        yield lambda profile=None, **fields: stack.enter_context(using_device(replace(profile or device(), **fields)))


@pytest.fixture
def generic_shaders_only(monkeypatch):
    """For a test that verifies many random rules or parameters, each of which would else be compiled in."""
    every = Simulation.stepper_choices
    monkeypatch.setattr(Simulation, "stepper_choices", lambda self: [c for c in every(self) if not c.specialised])


@pytest.fixture(params=["gpu", "reference"])
def engine(request):
    return request.param


@pytest.fixture
def shader_copies(tmp_path):
    write_copies(tmp_path / "shaders")
    return tmp_path / "shaders"


@pytest.fixture(scope="session")
def display():
    require("xdotool")
    read, write = os.pipe()
    command = [
        require("Xvfb"),
        "-displayfd",
        str(write),
        "-screen",
        "0",
        "2600x1500x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(command, pass_fds=[write], stderr=subprocess.DEVNULL) as server:
        os.close(write)
        with os.fdopen(read) as announced:
            number = announced.readline().strip()
        assert number, "Xvfb did not start"
        yield f":{number}"
        server.terminate()
