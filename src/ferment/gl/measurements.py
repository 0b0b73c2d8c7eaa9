"""The measured fields of a DeviceProfile, and the file in the user's cache that keeps them for each driver."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import platformdirs
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ferment.gl.context import context, launch_asked_for
from ferment.gl.shading.sources import built_in_files
from ferment.util.errors import FermentError
from ferment.util.files import atomic_write
from ferment.util.version import VERSION

NEVER = 1 << 62  # as the size from which something pays
MIN_DRAW_TEXELS, MAX_DRAW_TEXELS = 1 << 14, 1 << 24  # scratch textures are as large as a draw

Count = Annotated[int, Field(ge=1, le=NEVER)]


class Measurements(BaseModel):
    """Each is None until it is measured. launch.py finds the first two, and models/life/gpu/tuning.py the rest."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    launch: Literal["fragment", "compute"] | None = None
    draw_texels: Annotated[int, Field(ge=MIN_DRAW_TEXELS, le=MAX_DRAW_TEXELS)] | None = None
    strips_from: Count | None = None
    strips_at_once: Count | None = None
    wide_blocks_from: Count | None = None
    sparse_from: Count | None = None
    round_overhead: Count | None = None

    @property
    def are_complete(self) -> bool:
        return None not in vars(self).values()


def measurements_path() -> Path:
    """It is another file after any change of driver, Ferment or shaders, so nothing stale is trusted."""
    driver = [context().info[name] for name in ("GL_VENDOR", "GL_RENDERER", "GL_VERSION")]
    identity = repr([*driver, launch_asked_for(), VERSION, built_in_files().checksum])
    digest = hashlib.sha256(identity.encode()).hexdigest()[:16]
    return platformdirs.user_cache_path("ferment", appauthor=False) / f"device-{digest}.json"


def load_measurements() -> Measurements:
    """A file that is missing or damaged only means that they are to be made again."""
    try:
        return Measurements.model_validate_json(measurements_path().read_bytes())
    except (OSError, ValidationError):
        return Measurements()


def store_measurements(measured: Measurements) -> None:
    """A cache that cannot be written is no reason to stop a run. `ferment doctor` tells of it."""
    path = measurements_path()
    with suppress(OSError, FermentError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path, text=True) as file:
            file.write(measured.model_dump_json(indent=2) + "\n")
