"""The device's profile as `ferment doctor` and `ferment bench` show it."""

from math import isqrt

from ferment.gl.device import device, measurements
from ferment.gl.measurements import NEVER, load_measurements, measurements_path
from ferment.models.life.gpu.tiles import TILE
from ferment.models.life.gpu.tuning import measure_device


def measure_profile(*, afresh: bool = False) -> bool:
    """Measure the profile, unless that has been done on this driver. Returns whether it now is measured."""
    return (measurements().are_complete and not afresh) or measure_device()


def profile_origin() -> str:
    if not measurements().are_complete:
        return f"the defaults ({device().name}), as this driver cannot be measured"
    if load_measurements() != measurements():
        return f"measured, but not kept, as {measurements_path()} cannot be written"
    return f"measured, and kept in {measurements_path()}"


def size_fields() -> dict[str, str]:
    """The size of a draw, and from what size each way of stepping is used."""
    profile = device()
    return {
        "largest draw": f"{_square(profile.draw_texels)} cells of Life",
        "strips": _from(profile.strips_from),
        "wide blocks": _from(profile.wide_blocks_from),
        "active regions": _from(profile.sparse_from),
    }


def _from(texels: int) -> str:
    return "not used" if texels >= NEVER else f"from {_square(texels)} cells"


def _square(texels: int) -> str:
    side = isqrt(texels * TILE.area)
    return f"{side}x{side}"
