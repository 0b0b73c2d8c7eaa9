"""No pass draws with a uniform that it has not set."""

import re
import subprocess

import pytest

import ferment
from ferment.gl.programs import Program
from tests.models.cellwise.samples import paired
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
    program = world._simulation.shaders.program("life/random.frag")
    assert program.program["density"].value == 65536
    program.set({})
    assert ("density" in program.unset, program.program["density"].value) == (True, 0)
    assert ferment.life(size=9, density=1).stats()["population"] == 81


def test_a_driver_that_drops_no_dead_code_would_report_none(monkeypatch):
    """Mesa finds more uniforms to be unused than another driver may. glslang lists all that `main` can reach."""
    given = {}
    real = Program.set

    def noting(program, values):
        names = {name for name, value in values.items() if value is not None}
        given[program] = given.get(program, names) & names
        real(program, values)

    monkeypatch.setattr(Program, "set", noting)
    rules = "B3/S23", "/2/3", "B3/S2-i34q", "B0/S8", "R5,C0,M1,S34..58,B34..45,NM", "R2,C3,M1,S3..9,B4..6,NC"
    worlds = [ferment.life(rule, size=(37, 21), topology=t) for rule in rules for t in ("torus", "open")]
    worlds += [ferment.revolution(size=(37, 21)), paired(size=(37, 21)), ferment.load("schelling", size=(37, 21))]
    for world in worlds:
        world.paint(1, 1, GLIDER, mask=GLIDER)
        ferment.verify(world, 2)
        world.image(40)
    assert len({program.path for program in given}) > 40
    reached = {program: reachable_uniforms(program) for program in given}
    assert any("dice_key" in names for names in reached.values())
    assert {(program.path, name) for program in given for name in reached[program] - given[program]} == set()


def reachable_uniforms(program):
    fragment = "#version" + program._text.split("\n#version")[-1]
    command = [require("glslangValidator"), "--stdin", "-S", "frag", "-l", "-q"]
    listing = subprocess.run(command, input=fragment, capture_output=True, text=True, check=True).stdout
    return set(re.findall(r"(?m)^(\w+)\S*: offset", listing.partition("Uniform block")[0]))
