"""Large grids are stepped as wide blocks, and get the reference's cells."""

import numpy as np
import pytest

import ferment
from ferment.geometry.grid import Box
from ferment.gl import engine as gl_engine
from ferment.gl.device import CARD, SOFTWARE, device
from tests.models.life.test_parity import assert_same, pair
from tests.support import edit_file, use_stepper, watching_draws


def wide_pieces_in(world, steps):
    use_stepper(world, "wide blocks", specialised=True, sparse=False)
    with watching_draws() as drawn:
        world.step(steps)
    return [name for name, _ in drawn].count("life/steppers/deinterleave.frag")


@pytest.mark.parametrize(
    ("rule", "topology"),
    [("B3/S23", "torus"), ("B3/S23", "plane"), ("B36/S23", "klein"), ("B013/S124V", "plane"), ("B2/S34H", "torus")],
)
def test_steps_of_every_length_on_awkward_sizes(rule, topology):
    for size in ((1, 9), (47, 15), (96, 32), (145, 131)):
        gpu, reference = pair(rule=rule, size=size, topology=topology, seed=5)
        for steps in (1, 7, 8, 9, 12, 13, 23, 41):
            assert wide_pieces_in(gpu, steps)
            reference.step(steps)
            assert_same(gpu, reference)
    assert 0 < gpu.stats()["density"] < 1


@pytest.mark.parametrize("profile", [SOFTWARE, CARD], ids=lambda profile: profile.name)
@pytest.mark.parametrize("topology", ["torus", "plane"])
def test_a_grid_of_several_pieces(topology, profile, on_device):
    on_device(draw_texels=400, wide_blocks_across=profile.wide_blocks_across)
    gpu, reference = pair(size=(701, 403), topology=topology, seed=6)
    assert wide_pieces_in(gpu, 29) > 3
    reference.step(29)
    assert_same(gpu, reference)


def test_the_longest_step_uses_the_whole_halo(on_device):
    """Only large pieces take that long a step. Temporal blocks, held to the reference elsewhere, stand in for it."""
    on_device(draw_texels=CARD.draw_texels)
    wide, expected = (ferment.life(size=(6403, 6397), seed=7) for _ in range(2))
    use_stepper(expected, "temporal blocks", specialised=True, sparse=False)
    assert wide_pieces_in(wide, 128) == 1
    expected.step(128)
    assert np.array_equal(wide.cells(), expected.cells())


def test_an_edited_step_shader_runs_in_their_place(shader_copies):
    edit_file(shader_copies / "life/step.frag", "drawn = middle;", "drawn[0] = uvec4(0u);")
    with ferment.life(size=(64, 48), seed=1, shaders=shader_copies) as world:
        assert not wide_pieces_in(world, 16)
        assert not world.cells().any()


@pytest.mark.parametrize("size", [(1, 1), (257, 513), (4096, 8192), (3, 16000), (16000, 2)])
def test_squares_cover_an_area_once_and_none_is_much_over_a_band(size):
    covered = np.zeros(size[::-1], np.uint8)
    pieces = gl_engine.squares(Box(8, 16, *size))
    for piece in pieces:
        covered[piece.moved(-8, -16).slices] += 1
    assert (covered == 1).all()
    assert max(piece.size.area for piece in pieces) == pieces[0].size.area <= 1.3 * device().draw_texels
