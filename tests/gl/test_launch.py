"""Passes launched as compute shaders, and the choice between the two launches."""

import moderngl
import pytest

import ferment
from ferment.gl import context
from ferment.gl.device import CARD
from ferment.gl.shading import programs
from ferment.gl.shading.compute import as_compute
from ferment.gl.shading.sources import ShaderError, ShaderFiles
from tests.support import STRICT_33, edit_file, python, require_mesa, use_stepper

WORLDS = [
    ("life", 9, {"size": (131, 45)}),
    ("life", 9, {"size": (31, 67), "rule": "345/2/4", "topology": "plane"}),
    ("life", 9, {"size": (19, 9), "topology": "open"}),
    ("life", 2, {"size": (45, 37), "rule": "R9,C0,M1,S60..100,B85..110,NN"}),
    ("life", 2, {"size": (45, 37), "rule": "WireWorld"}),
    ("revolution", 2, {"size": (37, 23), "white_density": 0.3, "cluster_density": 0.02}),
    ("forest-fire", 2, {"size": (13, 9), "growth": 0.1}),
    ("gray-scott", 2, {"size": (43, 21)}),
    ("lenia", 2, {"size": (47, 21)}),
]


@pytest.fixture
def compute(monkeypatch):
    """Returns the names of the shaders that are launched as fragments all the same."""
    monkeypatch.setenv("FERMENT_LAUNCH", "compute")
    names, draw = set(), programs.FragmentProgram.draw

    def noted(program, *arguments):
        names.add(program.path.parent.name)
        draw(program, *arguments)

    monkeypatch.setattr(programs.FragmentProgram, "draw", noted)
    return names


@pytest.mark.parametrize(("source", "steps", "options"), WORLDS)
def test_compute_equals_the_reference(source, steps, options, compute):
    with ferment.load(source, seed=3, **options) as world:
        before = world.cells()
        assert ferment.verify(world, steps) is None
        world.step()
        assert world.cells().tolist() != before.tolist()
    assert compute <= {"sparse"}  # whose shaders move rectangles about


@pytest.mark.parametrize(("source", "steps", "options"), WORLDS)
def test_fragments_that_are_drawn_as_on_a_card_equal_the_reference(source, steps, options, on_device):
    on_device(CARD, launch="fragment")
    with ferment.load(source, seed=3, **options) as world:
        assert ferment.verify(world, steps) is None


def test_wide_blocks(compute):
    with ferment.life(size=(151, 47), seed=3) as world:
        use_stepper(world, "wide blocks", specialised=True)
        world.step(16)
        expected = ferment.life(size=(151, 47), seed=3, engine="reference")
        expected.step(16)
        assert world.cells().tolist() == expected.cells().tolist()
    assert not compute


def test_an_edit_runs_and_a_mistake_has_its_own_line(compute, shader_copies):
    path = shader_copies / "life/step.frag"
    with ferment.life(size=(37, 21), seed=1, shaders=shader_copies) as world:
        before = world.cells()
        edit_file(path, "return next;", "return ~alive;")
        assert world._simulation.shaders.reload()
        world.step()
        assert (world.cells() == 1 - before).all()
        edit_file(path, "return ~alive;", "return oops;")
        line = path.read_text().partition("oops")[0].count("\n") + 1
        with pytest.raises(ShaderError, match=f"step.frag, line {line}: .*oops"):
            world._simulation.shaders.reload()
    assert not compute


def test_what_only_a_fragment_can_do_stays_one():
    files = ShaderFiles()
    assert as_compute(files.expand("life/step.frag"))
    assert not as_compute(files.expand("life/read/colour.frag"))
    assert not as_compute(files.expand("revolution/fast/survey_far.frag"))


def test_an_unknown_launch_is_refused(monkeypatch):
    monkeypatch.setenv("FERMENT_LAUNCH", "cuda")
    with pytest.raises(ferment.FermentError, match='FERMENT_LAUNCH is "cuda". Set it to fragment or compute'):
        ferment.life(size=16)


def test_compute_is_refused_without_opengl_43():
    require_mesa()
    result = python("-m", "ferment", "run", "life", "--steps", "1", FERMENT_LAUNCH="compute", **STRICT_33)
    assert result.returncode
    assert "FERMENT_LAUNCH=compute needs OpenGL 4.3, and this driver has 3.3" in " ".join(result.stderr.split())
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize(("asked", "expected"), [("", [430, 330]), ("fragment", [330])])
def test_a_driver_that_gives_only_what_is_asked_for_is_asked_for_43(asked, expected, monkeypatch):
    versions = []

    def create_context(require, **settings):
        versions.append(require)
        raise Exception(f"no {require}")

    monkeypatch.setattr(moderngl, "create_context", create_context)
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setenv("FERMENT_LAUNCH", asked)
    reasons = []
    assert context._open(reasons) is None
    assert (versions, reasons) == (expected, ["no 330"])
