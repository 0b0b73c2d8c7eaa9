"""What Ferment knows of its device: defaults for a card and for software, and measured values."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from math import log2

from ferment.gl.context import renderer_name
from ferment.gl.driver import draws_nothing, runs_in_software
from ferment.gl.measurements import NEVER, Measurements, load_measurements, store_measurements

NEAR = 3  # as a factor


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
    strips_from: int  # texels
    strips_at_once: int  # how many invocations it takes to keep the device busy
    wide_blocks_from: int  # texels. On a smaller grid the halo and the interleaving cost more than wide blocks save
    wide_blocks_across: int  # a power of two: the width of the textures that hold them
    sparse_from: int  # texels. A smaller grid is stepped whole in less time than a round takes to plan
    sparse_share: float  # of a bounded grid: the most that may be active, halos included, for a round to pay
    round_overhead: int  # what planning a round and reading it back costs, as texels stepped through the shortest one
    shares_draws_up_to: int  # cells. A larger world of Revolution or a model file is faster alone than in a batch
    regrouping_steps: int  # of a batch engine, that take as long as moving its worlds to another
    specialise_first_from: int  # cells. From here a family's first rule is compiled in at once. See specialisation.py

    # What it is fast enough for
    takes_size_on_card: bool  # whether the window opens a model file at its larger size
    sweep_batch_scale: int  # how many times as many runs a sweep sends to it at once as to software

    # How the driver works
    launch: str | None  # one of LAUNCHES, or None if they are to race before the first draw. See launch.py
    draws_one_triangle: bool  # whether that is worth a few more calls, as texels where two meet are shaded twice
    flushes_each_draw: bool  # whether it starts on a draw only once that is flushed, and a flush is cheap
    steps_between_waits: int  # that a run takes before it asks for its outcome, and goes back if that has come
    swap_waits: bool  # whether a window's buffer swap waits for the drawing, so that no work overlaps a refresh

    # How it is measured
    draw_seconds: float  # that `draw_texels` should take
    measures_after: float  # seconds of stepping Life, in one process. See models/life/gpu/tuning.py


SOFTWARE = DeviceProfile(
    name="software",
    draw_texels=1 << 17,
    draw_operations=10**9,
    queued_texels=1 << 17,
    texture_bytes=1 << 30,
    strips_from=NEVER,
    strips_at_once=1 << 9,
    wide_blocks_from=1 << 15,
    wide_blocks_across=8,  # llvmpipe reads narrow textures in the order of their addresses, a quarter faster
    sparse_from=1 << 15,
    sparse_share=0.55,
    round_overhead=6_000,
    shares_draws_up_to=192**2,
    regrouping_steps=4,
    specialise_first_from=512**2,
    takes_size_on_card=False,
    sweep_batch_scale=1,
    launch="fragment",  # it has the same cores for both, and its compute launch is the slower
    draws_one_triangle=True,
    flushes_each_draw=True,
    steps_between_waits=1,  # a wait costs nothing, as the same cores do the drawing
    swap_waits=True,
    draw_seconds=0.004,
    measures_after=60,  # these defaults were themselves measured, so there is little to gain
)

# These are estimates, for anything from an integrated GPU upward, which stand until the card has been measured.
CARD = DeviceProfile(
    name="graphics card",
    draw_texels=1 << 20,
    draw_operations=5 * 10**10,
    queued_texels=1 << 20,
    texture_bytes=None,
    strips_from=NEVER,  # until they have equalled the reference on this driver
    strips_at_once=1 << 15,
    wide_blocks_from=1 << 18,
    wide_blocks_across=256,
    sparse_from=1 << 18,
    sparse_share=0.55,
    round_overhead=250_000,
    shares_draws_up_to=1024**2,
    regrouping_steps=128,
    specialise_first_from=512**2,
    takes_size_on_card=True,
    sweep_batch_scale=16,
    launch=None,
    draws_one_triangle=False,
    flushes_each_draw=False,
    steps_between_waits=32,
    swap_waits=False,
    draw_seconds=0.001,
    measures_after=5,
)

_profile: DeviceProfile | None = None
_measured: Measurements | None = None
_is_replaced = False  # by `using_device`


def device() -> DeviceProfile:
    """The profile of the process's one OpenGL context."""
    global _profile
    if _profile is None:
        _profile = with_measurements(measurements())
    return _profile


def default_profile(renderer: str = "") -> DeviceProfile:
    """That of this process's device, unless another's renderer is named."""
    return SOFTWARE if runs_in_software(renderer or renderer_name()) else CARD


def with_measurements(measured: Measurements) -> DeviceProfile:
    default = default_profile()
    profile = replace(default, **measured.model_dump(exclude_none=True))
    slower = min(1, profile.draw_texels / default.draw_texels)  # a faster device is not trusted with longer loops
    return replace(profile, queued_texels=profile.draw_texels, draw_operations=int(slower * default.draw_operations))


def measurements() -> Measurements:
    """What has been measured on this driver, by this process or an earlier one."""
    global _measured
    if _measured is None:
        _measured = load_measurements()
    return _measured


def keep_measurements(measured: Measurements) -> None:
    """Go by these from now on, and store them for other processes."""
    global _profile, _measured
    _measured = measured
    _profile = with_measurements(measured)
    store_measurements(measured)


def can_be_measured() -> bool:
    return not _is_replaced and not draws_nothing(renderer_name())


def nearest_power_of_two(measured: float, default: int) -> int:
    """Or the default, if it is near enough. Timings are noisy, and one that is kept must be clearly better."""
    return default if default / NEAR <= measured <= default * NEAR else 1 << max(0, round(log2(measured)))


@contextmanager
def using_device(profile: DeviceProfile) -> Iterator[None]:
    """Go by another profile for a while. No result depends on it, so a test can treat a small grid as a large one."""
    global _profile, _is_replaced
    before = _profile, _is_replaced
    _profile, _is_replaced = profile, True
    try:
        yield
    finally:
        _profile, _is_replaced = before
