"""What Ferment assumes of the device that it draws on. All tuning for a card or for software is here."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ferment.gl.context import renderer_name
from ferment.gl.driver import runs_in_software


@dataclass(frozen=True)
class DeviceProfile:
    """Each field has one purpose. A texel of Life holds 128 cells, and work is counted in texels of its step shader."""

    name: str

    # Limits
    draw_texels: int  # in one draw: a few milliseconds, far from any driver's watchdog
    draw_operations: int  # in one draw of a model file's code, at its worst: about half a second
    queued_texels: int  # of work that may be handed out between two waits, before any has been timed
    texture_bytes: int | None  # the most in one texture, if the driver has a limit that it does not report

    # Where each way of stepping pays
    wide_blocks_from: int  # texels. On a smaller grid the halo and the interleaving cost more than wide blocks save
    wide_blocks_across: int  # a power of two: the width of the textures that hold them
    sparse_from: int  # texels. A smaller grid is stepped whole in less time than a round takes to plan
    sparse_share: float  # of a bounded grid: the most that may be active, halos included, for a round to pay
    round_overhead: int  # what planning a round and reading it back costs, as texels stepped through the shortest one
    specialise_first_from: int  # cells. From here a family's first rule is compiled in at once. See specialisation.py

    # How the driver works
    races_launches: bool  # whether compute shaders may be much faster than fragment shaders. See launch.py
    flushes_each_draw: bool  # whether it starts on a draw only once that is flushed, and a flush is cheap
    steps_between_waits: int  # that a run takes before it asks for its outcome, and goes back if that has come
    swap_waits: bool  # whether a window's buffer swap waits for the drawing, so that no work overlaps a refresh


SOFTWARE = DeviceProfile(
    name="software",
    draw_texels=1 << 17,
    draw_operations=10**9,
    queued_texels=1 << 17,
    texture_bytes=1 << 30,
    wide_blocks_from=1 << 15,
    wide_blocks_across=8,  # llvmpipe reads narrow textures in the order of their addresses, a quarter faster
    sparse_from=1 << 15,
    sparse_share=0.55,
    round_overhead=3_000,
    specialise_first_from=512**2,
    races_launches=False,  # it has the same cores for both, and its compute launch is the slower
    flushes_each_draw=True,
    steps_between_waits=1,  # a wait costs nothing, as the same cores do the drawing
    swap_waits=True,
)

# These are estimates, for anything from an integrated GPU upward.
CARD = DeviceProfile(
    name="graphics card",
    draw_texels=1 << 20,
    draw_operations=5 * 10**10,
    queued_texels=1 << 20,
    texture_bytes=None,
    wide_blocks_from=1 << 18,
    wide_blocks_across=256,
    sparse_from=1 << 18,
    sparse_share=0.55,
    round_overhead=250_000,
    specialise_first_from=512**2,
    races_launches=True,
    flushes_each_draw=False,
    steps_between_waits=32,
    swap_waits=False,
)

_profile: DeviceProfile | None = None


def device() -> DeviceProfile:
    """The profile of the process's one OpenGL context."""
    global _profile
    if _profile is None:
        _profile = SOFTWARE if runs_in_software(renderer_name()) else CARD
    return _profile


@contextmanager
def using_device(profile: DeviceProfile) -> Iterator[None]:
    """Go by another profile for a while. No result depends on it, so a test can treat a small grid as a large one."""
    global _profile
    before, _profile = _profile, profile
    try:
        yield
    finally:
        _profile = before
