"""Shadertoy buffers as models."""

import numpy as np
import pytest

import ferment
from tests.models.cellwise.samples import write
from tests.support import GLIDER, cli

LIFE = """
#define R iResolution.xy
struct Cell { float alive; };
const float size = 1.0;
float random(int n) { return float(n); }
vec3 color(float x) { return vec3(x); }
float at(sampler2D channel, vec2 spot) { return texture(channel, spot / R).x; }
float update(Cell cell, float count) { return float(count == 3.0 || (count == 2.0 && cell.alive > 0.5)); }
void mainImage(out vec4 O, vec2 U) {
    float count;
    for (int k; k < 9; k++) if (k != 4) count += round(at(iChannel0, U + size * vec2(k % 3 - 1, k / 3 - 1)));
    O += update(Cell(texelFetch(iChannel0, ivec2(U), 0).x), count) + random(0);
}"""


def test_a_buffer_whose_names_are_also_ferments_plays_life_round_the_torus(tmp_path):
    (tmp_path / "buffer.frag").write_text(LIFE)
    world, life = ferment.load(tmp_path / "buffer.frag", size=(13, 9)), ferment.life(size=(13, 9), density=0)
    world.paint(9, 5, np.dstack([GLIDER] * 4))
    life.paint(9, 5, GLIDER)
    for each in (world, life):
        each.step(22)
    assert world.fields == ("state",)
    assert np.array_equal(world.cells(), np.dstack([life.cells()] * 4))
    assert np.array_equal(np.asarray(world.image((39, 27), "no-glow"))[1::3, 1::3], 255 * world.cells()[..., :3])


def test_y_points_up_and_the_clock_and_the_mouse_are_given(tmp_path):
    code = """void mainImage(out vec4 colour, in vec2 spot) {
        vec4 below = texelFetch(iChannel0, ivec2(gl_FragCoord.xy) - ivec2(0, 1), 0);
        vec4 between = texture(iChannel0, (spot + vec2(0.25, 0.0)) / vec2(textureSize(iChannel0, 0)));
        colour = iFrame == 0 ? vec4(spot, 0, 0) : vec4(between.x, below.y, gain * iTime, iMouse.y + iMouse.w);
    }"""
    world = ferment.load(write(tmp_path, "size: 5x3\nparameters: {gain: 120}", code))
    assert world.cells()[[0, 2], [4, 0], :2].tolist() == [[4.5, 2.5], [0.5, 0.5]]
    world.set(iMouse=(1, 7, 1, -2))
    world.step()
    assert np.allclose(world.cells()[:, 1], [[1.75, y, 2, 5] for y in (1.5, 0.5, 2.5)])


def test_main_image_may_be_a_macro_and_a_derivative_points_up(tmp_path):
    (tmp_path / "golfed.glsl").write_text("#define mainImage(O,U) O = vec4(dFdx(U.x), 3. - dFdy(U).y, U)")
    assert ferment.load(tmp_path / "golfed.glsl", size=(5, 3)).cells()[0, 0].tolist() == [1, 2, 0.5, 2.5]


def test_its_output_is_the_first_field_and_an_ordinary_model_may_have_a_main_image(tmp_path):
    main = "void mainImage(out vec4 O, vec2 U) { O = vec4(texelFetch(iChannel0, ivec2(U), 0).x + 1.0, 7, 7, 7); }"
    world = ferment.load(write(tmp_path, "size: 3x1\nfields: {h: {type: float}}", main))
    world.step(2)
    assert world.cells().tolist() == [[3, 3, 3]]
    ported = (
        "void mainImage(out vec4 O) { O = vec4(5); } void update(inout Cell me) { vec4 O; mainImage(O); me.h = O.x; }"
    )
    world = ferment.load(write(tmp_path, "size: 3x1\nfields: {h: {type: float}}", ported))
    assert world.run(1)["h_mean"].tolist() == [0, 5]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (
            "void mainImage(out vec4 O, vec2 U) {\nO = texture(iChannel1, U); }",
            "line 2: Shadertoy's iChannel1 is another",
        ),
        ("void mainImage(out vec4 O, vec2 U) { O = iDate; }", "line 1: Shadertoy's iDate"),
        ("vec2 mainSound(int sample_number, float time) { return vec2(0); }", "Shadertoy's mainSound cannot run"),
        ("void mainImage(out vec4 O, vec2 U) { O = textureLod(iChannel0, U, 9.); }", "has no mipmaps"),
        ("uniform float iTime;\nvoid mainImage(out vec4 O, vec2 U) {}", "line 1: iTime is given"),
        ("void mainImage(vec4 O, vec2 U) {}", "must have the form"),
    ],
)
def test_what_it_cannot_have_is_refused_by_name(tmp_path, code, message):
    (tmp_path / "buffer.glsl").write_text(code)
    result = cli("info", tmp_path / "buffer.glsl")
    assert (result.status, message in result.err) == (2, True), result.err
