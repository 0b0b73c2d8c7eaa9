"""What the benchmark says of the machine: the facts for `--json`, and the lines that head its block."""

import os
import platform
import re
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ferment.gl.context import context, renderer_name
from ferment.gl.device import measurements
from ferment.gl.shaders import Shaders
from ferment.study.bench.golly import has_golly
from ferment.study.profile import size_fields
from ferment.util.version import VERSION


def describe_machine(shaders: Shaders) -> dict[str, Any]:
    return {
        "ferment": VERSION,
        "shader_hash": shaders.sources.digest,
        "renderer": renderer_name(),
        "opengl": context().info["GL_VERSION"],
        "launch": shaders.launch,
        "profile": dict(measurements()),
        "profile_summary": "; ".join(f"{name} {text}" for name, text in size_fields().items()),
        "cpu": _cpu_name(),
        "system": f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores",
        "python": platform.python_version(),
        "bgolly": has_golly(),
        "copy_bytes_per_second": None,  # until it has been measured
    }


def header_lines(about: Mapping[str, Any]) -> list[str]:
    copied = about["copy_bytes_per_second"]
    lines = {
        "Ferment": f"{about['ferment']}, on Python {about['python']}",
        "Renderer": about["renderer"],
        "Driver": f"OpenGL {about['opengl']}",
        "CPU": f"{about['cpu']} ({about['system']})",
        "Launch": f"{about['launch']} shaders",
        "Profile": about["profile_summary"],
        "Texture copy": f"{copied / 1e9:,.1f} GB/s" if copied else "not measured",
        "bgolly": "installed" if about["bgolly"] else "not installed (Debian: golly), so no row is compared with it",
    }
    return [f"- {label}: {text}" for label, text in lines.items()]


def _cpu_name() -> str:
    """`platform.processor` gives only the architecture on Linux and macOS."""
    name = ""
    with suppress(OSError):
        if sys.platform == "darwin":
            name = subprocess.run(["sysctl", "-n", "machdep.cpu.brand_string"], capture_output=True, text=True).stdout
        elif found := re.search(r"(?m)^model name\s*:(.*)", Path("/proc/cpuinfo").read_text()):
            name = found[1]
    return " ".join(name.split()) or platform.processor() or "unknown"
