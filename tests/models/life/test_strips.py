"""The compute stepper, on the sizes, edges and lengths of step at which its layout could go wrong."""

import pytest

import ferment
from ferment.geometry.grid import Box
from ferment.gl.measurements import MAX_DRAW_TEXELS
from ferment.gl.shading.programs import LANES, MAX_GROUPS
from ferment.models.life.gpu.steppers import strips
from ferment.models.life.gpu.tiles import texels_under
from tests.support import STRICT_33, edit_file, python, require_mesa, use_stepper, watching_draws


def steps_like_the_reference(rule, size, topology, calls):
    options = {"size": size, "topology": topology, "seed": 5, "density": 0.4}
    with ferment.life(rule, **options) as gpu, ferment.life(rule, engine="reference", **options) as reference:
        use_stepper(gpu, "strips", specialised=True)
        with watching_draws() as drawn:
            for steps in calls:
                before = reference.cells()
                gpu.step(steps)
                reference.step(steps)
                assert gpu.cells().tolist() == reference.cells().tolist(), gpu.generation
        assert (reference.cells() != before).any() or min(size) < 8, "it has stopped changing, and so shows nothing"
    assert strips.SHADER in dict(drawn) and "life/step.frag" not in dict(drawn)
    return drawn


# An element holds 120 cells and a tile 16, so these end on each side of both.
@pytest.mark.parametrize("size", [(1, 1), (3, 41), (119, 9), (121, 33), (239, 17), (241, 47), (367, 131)], ids=str)
@pytest.mark.parametrize("topology", ["torus", "plane"])
def test_life_on_odd_sizes(size, topology):
    steps_like_the_reference("B3/S23", size, topology, [1, 4, 7, 17])


@pytest.mark.parametrize("topology", ["torus", "plane"])
def test_the_longest_step_uses_all_of_the_halo(topology):
    """Under this rule each cell depends on all that can reach it, so no wrong cell can die out."""
    steps_like_the_reference("B1357/S1357", (131, 45), topology, [128, 124, 128, 128, 128])


@pytest.mark.parametrize(
    ("rule", "topology"),
    [
        ("B01357/S1357", "plane"),  # whose outside changes with every generation
        ("B2/S34H", "plane"),
        ("B13/S012V", "klein"),
        ("/2/3", "torus"),
        ("345/2/6", "plane"),
    ],
)
def test_other_rules(rule, topology):
    steps_like_the_reference(rule, (253, 75), topology, [4, 20, 1, 12])


@pytest.mark.slow
def test_the_most_states_in_the_longest_strips(on_device):
    on_device(strips_at_once=1)
    steps_like_the_reference("345/2/256", (37, 2 * strips.MAX_STRIP_ROWS + 3), "torus", [128, 128, 10])


@pytest.mark.parametrize(("at_once", "draw_texels"), [(1, 1 << 17), (1 << 20, 1 << 17), (8, 150)])
def test_any_length_of_strip_and_size_of_piece(at_once, draw_texels, on_device):
    on_device(strips_at_once=at_once, draw_texels=draw_texels)
    drawn = steps_like_the_reference("B1357/S1357", (371, 299), "torus", [20])
    pieces = [name for name, _ in drawn].count(strips.FROM_STRIPS)
    assert (pieces > 1) == (draw_texels == 150)


def stepper_shaders(**options):
    with ferment.life(size=(131, 45), seed=1, **options) as world, watching_draws() as drawn:
        use_stepper(world, specialised=True)
        world.step(16)
    return {name for name, _ in drawn if name in (strips.SHADER, "life/step.frag")}


def test_they_are_chosen_from_the_profiles_size_on(on_device, shader_copies, monkeypatch):
    assert stepper_shaders() == {"life/step.frag"}
    on_device(strips_from=9 * 6 + 1)
    assert stepper_shaders() == {"life/step.frag"}
    on_device(strips_from=9 * 6)
    assert stepper_shaders() == {strips.SHADER}
    assert stepper_shaders(rule="B3/S2-i34q") == {"life/step.frag"}
    edit_file(shader_copies / "life/step.frag", "return next;", "return next | next;")
    assert stepper_shaders(shaders=shader_copies) == {"life/step.frag"}
    monkeypatch.setenv("FERMENT_LAUNCH", "fragment")
    assert stepper_shaders() == {"life/step.frag"}


def test_opengl_33_keeps_the_other_steppers():
    require_mesa()
    result = python("-m", "ferment", "verify", "--size", "37x21", "--steps", "1", **STRICT_33)
    assert (result.returncode, "wide blocks" in result.stdout, "strips" in result.stdout) == (0, True, False)


@pytest.mark.parametrize("grid", [(65536, 65536), (131072, 131072), (520_000, 9000)], ids=str)
def test_the_largest_pieces_need_no_more_work_groups_than_every_driver_has(grid, on_device, monkeypatch):
    on_device(draw_texels=MAX_DRAW_TEXELS)
    monkeypatch.setattr(strips, "largest_buffer", lambda: 1 << 31)
    for piece in strips.pieces_of(texels_under(Box(0, 0, *grid)), planes=1):
        layout = strips.Layout.of(piece, 128)
        assert layout.elements_across * layout.with_halo.height <= MAX_GROUPS * LANES
