import platform
import shutil
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from ferment.app.platform.display import missing_display
from ferment.cli.terminal import progress_bar, show_fields
from ferment.gl.context import context, largest_texture, renderer_name
from ferment.gl.driver import runs_in_software, uses_host_memory
from ferment.gl.shaders import Shaders
from ferment.study.profile import measure_profile, profile_origin, size_fields
from ferment.study.self_test import SAMPLES, self_test
from ferment.util.errors import FermentError
from ferment.util.memory import amount, free_memory
from ferment.util.paths import data_folder
from ferment.util.version import VERSION

# A laptop with two GPUs gives programs the integrated one, and OpenGL has no call that asks for the other.
OTHER_GPU = {
    "win32": "open Settings > System > Display > Graphics,\n"
    f'add {Path(sys.base_prefix, "python.exe")}, and choose "High performance".',
    "linux": "set DRI_PRIME=1 for AMD's or Intel's,\n"
    "or __NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia for NVIDIA's.\n"
    "With no window, GLCONTEXT_DEVICE_INDEX=0, 1, ... picks the device.",
}


def doctor(
    measure: Annotated[
        bool, typer.Option("--measure", help="Measure the device's profile afresh. Let the machine be idle.")
    ] = False,
) -> None:
    """Report the driver, its limits and its profile, test every stepper on it, and say how to mend what is missing."""
    report: dict[str, Any] = {
        "ferment": f"{VERSION} on Python {platform.python_version()}, {platform.system()} {platform.machine()}",
        "shaders": data_folder("shaders"),
        "free memory": amount(free_memory()),
        "display": missing_display() or "found",
        "bgolly": shutil.which("bgolly") or "not found; only tests and comparisons use it (Debian: golly)",
    }
    try:
        report["OpenGL"] = context().info["GL_VERSION"]
        report["renderer"] = renderer_name()
        if runs_in_software(renderer_name()):
            report["renderer"] += " (software; a graphics card's driver is faster)"
        if uses_host_memory(renderer_name()) and sys.platform in OTHER_GPU:
            report["other GPU"] = f"If this machine also has a graphics card,\n{OTHER_GPU[sys.platform]}"
        report["largest texture"] = f"{largest_texture()}x{largest_texture()}"
        healthy = True
        with progress_bar("Testing the driver", 1 + len(SAMPLES)) as show_progress:
            measure_profile(afresh=measure)
            report |= {"profile": profile_origin(), "launch": f"{Shaders().launch} shaders", **size_fields()}
            show_progress(1)
            for done, (name, steppers, difference) in enumerate(self_test(), 2):
                healthy = healthy and not difference
                failure = f"FAILED at {difference}. Update the driver."
                report[f"self-test, {name}"] = failure if difference else f"passed: {', '.join(steppers)}"
                show_progress(done)
    except FermentError as error:
        report["problem"] = error
        healthy = False
    show_fields(report)
    if not healthy:
        raise typer.Exit(1)
