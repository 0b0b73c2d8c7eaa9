import platform
import shutil
from typing import Any

import typer

from ferment.app.loop.display import missing_display
from ferment.cli.terminal import show_fields
from ferment.core.errors import FermentError
from ferment.core.machine import amount, free_memory
from ferment.core.paths import data_folder
from ferment.core.version import VERSION
from ferment.gl.context import context, is_software, largest_texture, renderer_name
from ferment.gl.shaders import Shaders
from ferment.models import MODELS
from ferment.sources import Options, from_model
from ferment.study.verify import check_sample


def doctor() -> None:
    """Report the driver and its limits, test it, and say how to mend what is missing."""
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
        if is_software():
            report["renderer"] += " (software; a graphics card's driver is faster)"
        report["largest texture"] = f"{largest_texture()}x{largest_texture()}"
        report["launch"] = f"{Shaders().launch} shaders"
        healthy = True
        for name, model in MODELS.items():
            setup = from_model(model, Options()).setup
            difference = next(filter(None, check_sample(model, setup, Shaders())), None)
            report[f"self-test, {name}"] = f"FAILED at {difference}. Update the driver." if difference else "passed"
            if difference:
                healthy = False
    except FermentError as error:
        report["problem"] = error
        healthy = False
    show_fields(report)
    if not healthy:
        raise typer.Exit(1)
