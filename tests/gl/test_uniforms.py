"""No pass draws with a uniform that it has not set."""

import re
import subprocess

import pytest
from imgui_bundle import imgui

import ferment
from ferment.app.platform.imgui_renderer import ImguiRenderer
from ferment.core.simulation.edits import Fill
from ferment.geometry.grid import Box, Size
from ferment.gl import launch
from ferment.gl.shaders import Shaders
from ferment.gl.shading.programs import FragmentProgram, Program
from ferment.gl.shading.sources import ShaderFiles
from ferment.gl.target import Target
from tests.models.cellwise.samples import IDLE, currents, paired, write
from tests.support import GLIDER, edit_file, require


def test_one_without_a_value_is_reported_once(shader_copies):
    step = shader_copies / "life/step.frag"
    edit_file(step, "void main() {", "uniform uint forgotten;\nvoid main() { if (forgotten != 0u) discard;")
    world = ferment.life(cells=GLIDER, size=(9, 7), shaders=shader_copies)
    with pytest.warns(ferment.FermentWarning, match='step.frag: this pass has no value for the uniform "forgotten"'):
        world.step()
    world.step()
    assert world.stats()["population"] == 5

    edit_file(step, "uint forgotten;", "uint forgotten = 0u;")
    ferment.life(cells=GLIDER, size=(9, 7), shaders=shader_copies).step()


def test_it_does_not_keep_the_value_of_another_world(shader_copies):
    world = ferment.life(size=9, density=1, shaders=shader_copies)
    program = world._simulation.shaders.program("life/edit/random.frag")
    assert program.program["density"].value == 65536
    program.set({})
    assert ("density" in program.unset, program.program["density"].value) == (True, 0)
    assert ferment.life(size=9, density=1).stats()["population"] == 81


@pytest.mark.slow
def test_a_driver_that_drops_no_dead_code_would_report_none(monkeypatch, tmp_path):
    """Mesa finds more uniforms to be unused than another driver may. glslang lists all that `main` can reach."""
    given = {}
    real = Program._bind

    def noting(program, values):
        names = {name for name, value in values.items() if value is not None}
        given[program] = given.get(program, names) & names
        return real(program, values)

    monkeypatch.setattr(Program, "_bind", noting)
    draw_with_every_shader(monkeypatch, tmp_path)
    drawn = {"/".join(program.path.parts[-depth:]) for program in given for depth in (2, 3)}  # some are users' copies
    assert [name for name in ShaderFiles().texts if name.endswith(".frag") and name not in drawn] == []
    reached = {program: reachable_uniforms(program) for program in given if isinstance(program, FragmentProgram)}
    assert any("dice_key" in names for names in reached.values())
    assert {(program.path, name) for program in reached for name in reached[program] - given[program]} == set()


def draw_with_every_shader(monkeypatch, folder):
    size = 37, 21
    rules = "B3/S23", "/2/3", "B3/S2-i34q", "B0/S8", "R5,C0,M1,S34..58,B34..45,NM", "R2,C3,M1,S3..9,B4..6,NC"
    worlds = [ferment.life(rule, size=size, topology=t) for rule in rules for t in ("torus", "open")]
    rules = "R9,C3,M1,S60..99,B85..99,NM", "R9,C0,M1,S60..99,B85..99,NN", "R2,C0,M1,S3..9,B4..6,NX", "WireWorld"
    rules += "R15,C0,M1,S300..360,B350..500,NC", "R1,C3,S3-8,B4-6,NW331231232,012", "LifeHistory", "LifeSuper"
    worlds += [ferment.life(rule, size=(37, 33)) for rule in rules]
    worlds += [ferment.life(size=size, topology="klein-x"), ferment.revolution(size=size)]
    worlds += [
        ferment.life(cells=GLIDER, size=(7, 5), topology="plane"),
        paired(size=size),
        ferment.load("schelling", size=size),
    ]
    for world in worlds:
        world.paint(1, 1, GLIDER, mask=GLIDER)
        ferment.verify(world, 2)
        world.image(40, "trails")
        world._simulation.apply(Fill((Box(0, 0, 300, 300) if world._simulation.is_open else Box(0, 0, 9, 9),), 1))
    fields = ", ".join(["heat: {type: float}", *(f"f{number}: {{type: int64}}" for number in range(15))])
    code = "float red = 0.0;\nvec3 colour(Cell me) { red += me.heat; return vec3(red); }\n" + IDLE
    widest = ferment.load(write(folder, f"fields: {{{fields}}}", code), size=(300, 290))  # it fills all outputs
    widest.run(1)
    widest.image(40)
    flowing = ferment.load(currents(folder), size=(300, 290))  # large enough that its float sums take two passes
    flowing.run(1)
    flowing.stroke("stir", (3, 3), (9, 5))
    flowing.image(40)
    flowing._simulation.reader.state_hash()
    ferment.batch(folder / "currents.glsl", seed=[1, 2]).step()
    far_apart = ferment.life(cells=GLIDER, topology="open")
    far_apart.paint(10**6, 10**6, GLIDER)
    far_apart.image(40)
    for rule in ("Life", "/2/3", "B3/S2-i34q"):
        ferment.batch(size=size, seed=range(2), rule=rule).identify(2)
    ferment.batch(size=size, density=[0, 0.4], topology="open", seed=1).identify(3)  # one is dropped, and one grows
    launch.race_launches()
    interface = imgui.create_context()
    ImguiRenderer().draw(Shaders(), Target(Size(9, 7)).framebuffer, [])
    imgui.destroy_context(interface)


def reachable_uniforms(program):
    fragment = "#version" + program._text.split("\n#version")[-1]
    command = [require("glslangValidator"), "--stdin", "-S", "frag", "-l", "-q"]
    listing = subprocess.run(command, input=fragment, capture_output=True, text=True, check=True).stdout
    return set(re.findall(r"(?m)^(\w+)\S*: offset", listing.partition("Uniform block")[0]))
