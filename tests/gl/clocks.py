"""Ferment chooses some of its draws by the clock. The tests use fixed times, so every machine makes the same draws."""

from collections import OrderedDict

from ferment.gl import device
from ferment.gl.commands import queue
from ferment.gl.shaders import Shaders
from ferment.gl.shading import specialisation
from ferment.models.life.gpu import tuning

# Of the order of a software renderer's.
COMPILE_SECONDS = 0.2
SECONDS_PER_PASS = 1e-4
SECONDS_PER_WORK = 2e-8


def use_fixed_times(monkeypatch):
    # Results, such as where a grid is at rest, come back from the GPU at a wait. So wait at every pass.
    monkeypatch.setattr(queue, "THROTTLE_SECONDS", 0)

    # The device is measured once a process has stepped for so long. Each test starts afresh, with no measurement.
    for name in ("_profile", "_measured"):
        monkeypatch.setattr(device, name, None)
    tuning.SCHEDULE.__init__()

    # A rule is compiled in once it has run for as long as compiling takes.
    compile_seconds, measured = Shaders.compile_seconds, specialisation.SpecialisationPolicy._measured

    def fixed_compile_seconds(shaders, name, defines):
        return None if compile_seconds(shaders, name, defines) is None else COMPILE_SECONDS

    def fixed_timing(policy, timing):
        seconds = SECONDS_PER_PASS + SECONDS_PER_WORK * timing.work
        measured(policy, queue.Timing(timing.work_by_program, gpu_seconds=seconds))

    monkeypatch.setattr(Shaders, "compile_seconds", fixed_compile_seconds)
    monkeypatch.setattr(specialisation.SpecialisationPolicy, "_measured", fixed_timing)
    monkeypatch.setattr(specialisation, "_seconds_spent", OrderedDict())
    specialisation._lately_compiled.clear()
