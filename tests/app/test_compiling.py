"""What the window does about shaders that are not yet compiled."""

import moderngl
import numpy as np

from ferment.app.ui import theme
from ferment.core.model.colour_maps import rgb
from ferment.gl.shaders import Shaders
from ferment.sources import Options, from_source
from tests.app.window_process import in_new_process

RULES = ["B3/S23", "/2/3", "Bugs", "B3/S2-i34q", "B36/S23"]


@in_new_process
def test_the_indicator_is_on_screen_before_every_compile_and_goes_afterwards(window, folder):
    window.shows_pixels = True
    window.open(size=64)
    window.key("space")
    plain, real, swapped, during = window.screenshot(), window.app.window, [], []
    left, top = (int(edge) for edge in window.places["grid"][:2])

    def has_indicator(pixels):
        border = np.array(rgb(theme.DARK["warning"])) * 255
        return (np.abs(pixels[top : top + 60, left : left + 250] - border).max(axis=2) < 30).sum() > 200

    def noting(*arguments, link=moderngl.Context.program, **keywords):
        during.append(swapped[-1])
        return link(*arguments, **keywords)

    moderngl.Context.program = noting
    real.show_frame = lambda: swapped.append(window.pixels())
    window.drop("brittle")
    window.until(lambda: window.world.stats()["model"] == "revolution" and window.world.generation > 1)
    del real.show_frame

    assert len(during) > 20 and all(map(has_indicator, during))
    # The first compile falls in the middle of a frame, and the last whole one stands behind the indicator.
    assert np.array_equal(during[0][top + 60 :, left:], plain[top + 60 :, left:])
    assert not has_indicator(plain) and not has_indicator(window.screenshot())


@in_new_process
def test_a_large_soup_of_every_family_comes_to_run_on_a_specialised_shader(window, folder):
    session, draw, specialised = window.open(size=64, rule="B2/S3V"), Shaders.draw, set()

    def noting(shaders, name, framebuffer, areas, uniforms, defines=None, cost=1):
        if uniforms.get("grid_size") == (2048, 2048) and {"BIRTH", "RANGE"} & set(defines or ()):
            specialised.add(window.world.parameters["rule"])
        draw(shaders, name, framebuffer, areas, uniforms, defines, cost)

    Shaders.draw = noting
    session.pacer.unlimited = True
    for rule in RULES:
        session.starts.start(from_source(None, Options.parse({"rule": rule})))
        window.until(lambda: window.world.parameters["rule"] in specialised)
