"""An edited shader acts on every cell, whatever the size of the grid."""

import numpy as np
import pytest

import ferment
from ferment.gl.shaders import Shaders
from ferment.gl.shading import sources
from tests.support import GLIDER, edit_file

RULE_LINE = "return next;"
DRAW = "drawn = middle;"
SIZE = (263, 249)


@pytest.fixture(autouse=True)
def small_grids_are_sparse(on_device):
    on_device(sparse_from=0, sparse_share=4)


@pytest.mark.parametrize("where", ["copies", "checkout", "saved while running"])
def test_empty_space_comes_to_life_on_a_grid_that_could_be_sparse(where, shader_copies, monkeypatch):
    if where == "checkout":
        (shader_copies / sources.CHECKSUM_FILE).write_text(sources.ShaderFiles().checksum)
        monkeypatch.setattr(sources, "data_folder", lambda name: shader_copies)
    if where != "saved while running":
        edit_file(shader_copies / "life/step.frag", RULE_LINE, "return ~alive;")
    with ferment.life(cells=GLIDER, size=SIZE, shaders=None if where == "checkout" else shader_copies) as world:
        if where == "saved while running":
            world.step(60)
            edit_file(shader_copies / "life/step.frag", RULE_LINE, "return ~alive;")
            assert world._simulation.shaders.reload()
        world.step(3)
        assert world.stats()["population"] == SIZE[0] * SIZE[1] - 5


def test_sparse_steps_are_right_again_once_the_edit_is_undone(shader_copies):
    step = shader_copies / "life/step.frag"
    with ferment.life(cells=GLIDER, size=SIZE, shaders=shader_copies) as world:
        world.step(60)
        for old, new in ((RULE_LINE, "return ~alive;"), ("return ~alive;", RULE_LINE)):
            expected = ferment.life(cells=world.cells(), engine="reference")
            edit_file(step, old, new)
            assert world._simulation.shaders.reload()
            world.step(1)
        expected.step(1)
        assert world._simulation.shaders.are_built_in
        assert np.array_equal(world.cells(), expected.cells())


@pytest.mark.parametrize(("name", "shortcuts"), [("life/read/inks.glsl", True), ("lib/bits.glsl", False)])
def test_only_an_edit_that_may_change_cells_costs_the_shortcuts(name, shortcuts, shader_copies):
    with (shader_copies / name).open("a") as file:
        file.write("// edited\n")
    assert Shaders(shader_copies).are_built_in is shortcuts


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (RULE_LINE, "return ~alive;", "change empty space"),
        (DRAW, DRAW + " if (gl_FragCoord.x < 8.0) drawn[0] = uvec4(0u);", "depend on a cell's position"),
    ],
)
def test_an_open_grid_refuses_an_edit_that_it_would_run_wrongly(old, new, cause, shader_copies):
    edit_file(shader_copies / "life/step.frag", old, new)
    with ferment.life(cells=GLIDER, topology="open", shaders=shader_copies) as world:
        with pytest.raises(ferment.FermentError, match=f"{cause}.*Choose a torus"):
            world.step(30)
        assert world.generation == 0
        assert np.array_equal(world.cells(), GLIDER)


@pytest.mark.parametrize("rule", ["B3/S23", "B017/S1", "/2/3", "LifeHistory", "WireWorld", "R2,C0,M1,S6..9,B7..8,NM"])
def test_an_open_grid_runs_a_harmless_edit(rule, shader_copies):
    edit_file(shader_copies / "life/step.frag", RULE_LINE, "return next | next;")
    with ferment.life(rule, size=(13, 9), seed=1, topology="open", shaders=shader_copies) as world:
        assert ferment.verify(world, 3) is None
