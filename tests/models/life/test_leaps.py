"""Large grids are stepped as slabs, and get the reference's cells."""

from collections import Counter

import numpy as np
import pytest

import ferment
from ferment.core.engine.base import StepperChoice
from ferment.geometry.grid import Box
from ferment.gl import engine as gl_engine
from ferment.models.life.gpu.steppers import wide_blocks
from tests.models.life.test_parity import assert_same, pair
from tests.support import edit_file, watching_draws


@pytest.fixture
def any_size_leaps(monkeypatch):
    monkeypatch.setattr(wide_blocks, "MIN_BANDS", 0)


def leaps_in(world, steps):
    world._simulation.stepper = StepperChoice(specialised=True)
    with watching_draws() as drawn:
        world.step(steps)
    return [name for name, _ in drawn].count("life/steppers/deinterleave.frag")


@pytest.mark.parametrize(
    ("rule", "topology"),
    [("B3/S23", "torus"), ("B3/S23", "plane"), ("B36/S23", "klein"), ("B013/S124V", "plane"), ("B2/S34H", "torus")],
)
def test_leaps_of_every_length_on_awkward_sizes(rule, topology, any_size_leaps):
    for size in ((1, 9), (47, 15), (96, 32), (145, 131)):
        gpu, reference = pair(rule=rule, size=size, topology=topology, seed=5)
        for steps in (8, 9, 12, 13, 23, 41):
            assert leaps_in(gpu, steps)
            reference.step(steps)
            assert_same(gpu, reference)
    assert 0 < gpu.stats()["density"] < 1


@pytest.mark.parametrize("width_bits", [wide_blocks.SOFTWARE_WIDTH_BITS, wide_blocks.HARDWARE_WIDTH_BITS])
@pytest.mark.parametrize("topology", ["torus", "plane"])
def test_a_grid_of_several_pieces(topology, width_bits, monkeypatch, on_device):
    on_device(draw_texels=400, sparse_from=400 // 4, wide_blocks_from=400 // 4)
    monkeypatch.setattr(wide_blocks, "SOFTWARE_WIDTH_BITS", width_bits)
    gpu, reference = pair(size=(701, 403), topology=topology, seed=6)
    assert leaps_in(gpu, 29) > 3
    reference.step(29)
    assert_same(gpu, reference)


def test_the_longest_leap_uses_the_whole_margin(monkeypatch, any_size_leaps):
    monkeypatch.setattr(wide_blocks, "MIN_DRAWS", wide_blocks.MAX_DRAWS)
    gpu, reference = pair(size=(211, 173), seed=7)
    assert leaps_in(gpu, 128) == 1
    reference.step(128)
    assert_same(gpu, reference)


def test_a_rule_that_has_run_for_long_is_unrolled(monkeypatch, any_size_leaps):
    monkeypatch.setattr(wide_blocks, "_work_done", Counter())
    monkeypatch.setattr(wide_blocks, "UNROLL_AFTER", 1e-6)
    monkeypatch.setattr(wide_blocks, "is_software", lambda: True)
    gpu, reference = pair(size=(145, 131), seed=8)
    gpu._simulation.stepper = StepperChoice(specialised=True)
    with watching_draws() as drawn:
        gpu.step(19)
    assert ["UNROLLED" in defines for name, defines in drawn if name == "life/step.frag"] == [False, True, False]
    reference.step(19)
    assert_same(gpu, reference)


def test_an_edited_step_shader_runs_in_place_of_the_leap(shader_copies, any_size_leaps):
    edit_file(shader_copies / "life/step.frag", "drawn = middle;", "drawn[0] = uvec4(0u);")
    with ferment.life(size=(64, 48), seed=1, shaders=shader_copies) as world:
        assert not leaps_in(world, 16)
        assert not world.cells().any()


@pytest.mark.parametrize("size", [(1, 1), (257, 513), (4096, 8192), (3, 16000), (16000, 2)])
def test_squares_cover_an_area_once_and_none_is_much_over_a_band(size):
    covered = np.zeros(size[::-1], np.uint8)
    pieces = gl_engine.squares(Box(8, 16, *size))
    for piece in pieces:
        covered[piece.moved(-8, -16).slices] += 1
    assert (covered == 1).all()
    assert max(piece.size.area for piece in pieces) == pieces[0].size.area <= 1.3 * gl_engine.band_texels()
