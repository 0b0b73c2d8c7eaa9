import numpy as np
import pytest

import ferment
from tests.support import cli, edit_file

DRAW = "drawn = middle;"


def test_verify_leaves_the_world_alone(engine):
    with ferment.life(size=(45, 23), seed=1, engine=engine) as world:
        before = world.cells()
        assert ferment.verify(world, steps=10) is None
        assert world.generation == 0
        assert np.array_equal(world.cells(), before)


@pytest.mark.parametrize(("condition", "generation"), [("GENERATIONS == 0", 1), ("GENERATIONS == 4", 8)])
def test_a_wrong_shader_is_caught_at_its_cell(shader_copies, condition, generation):
    fault = f"if ({condition} && tile_shift.x < 0 && this_tile() == ivec2(2, 1)) drawn[0] ^= only_row(1u << 3, 5);"
    edit_file(shader_copies / "life/step.frag", DRAW, DRAW + fault)
    with ferment.life(size=(45, 23), seed=1, shaders=shader_copies) as world:
        difference = ferment.verify(world, steps=20)
    assert (difference.generation, difference.x, difference.y) == (generation, 35, 13)
    result = cli("verify", "--size", "45x23", "--steps", 20, "--shaders", shader_copies)
    assert result.status == 1
    assert "cell (35, 13)" in result.out


@pytest.mark.parametrize(
    ("name", "old", "new", "named"),
    [
        ("life/edit/soup.glsl", "corner.x + x", "corner.x", '"start"'),
        ("life/read/count.frag", "grid_mask(tile)", "uvec4(ALL)", "population"),
        ("life/edges/halo.frag", "wraps ? tile", "false ? tile", '"step"'),
        ("lib/bits.glsl", "- 126", "- 125", "extent"),
    ],
)
def test_the_other_shaders_are_checked_too(shader_copies, name, old, new, named):
    edit_file(shader_copies / name, old, new)
    result = cli("verify", "--size", "45x23", "--seed", 1, "--steps", 9, "--shaders", shader_copies)
    assert result.status == 1
    assert named in result.out
