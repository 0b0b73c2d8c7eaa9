import re
import subprocess

import numpy as np
import pytest

import ferment
from ferment.gl.shaders import Shaders
from ferment.gl.shading import sources
from ferment.gl.shading.batched import HEAD, as_batched
from ferment.gl.shading.compute import as_compute
from ferment.gl.shading.sources import CHECKSUM_FILE, ShaderError, ShaderFiles
from ferment.util.paths import data_folder
from tests.support import GLIDER, cli, edit_file, require

SOURCES = ShaderFiles()
OWN_UNIFORMS = ("dice_key", "batch_key", 0), ("density", "batch_parameter", 0), ("sight", "batch_parameter", 5)
RULE_LINE = "return next;"


def test_glslang_accepts_every_variant(tmp_path):
    """In one call, as most of its time goes into starting."""
    stages = {}
    for name in (name for name in SOURCES.texts if not name.endswith(".glsl")):
        for defines in SOURCES.variants(name):
            stages[f"{len(stages)}.{name[-4:]}"] = expanded = SOURCES.expand(name, defines)
            if name.startswith(("revolution/", "cellwise/", "lib/")) and name.endswith(".frag") and not defines:
                stages[f"{len(stages)}.frag"] = expanded = as_batched(expanded, SOURCES.expand(HEAD), OWN_UNIFORMS)
            if name.endswith(".frag") and (rewritten := as_compute(expanded)):
                stages[f"{len(stages)}.comp"] = rewritten
    stages["broken.frag"] = SOURCES.expand("lib/copy.frag", {"main": "no such thing"})  # which shows that it reports
    for file, expanded in stages.items():
        (tmp_path / file).write_text(expanded.text)
    output = subprocess.run([require("glslangValidator"), *stages], cwd=tmp_path, capture_output=True, text=True).stdout
    _, *parts = re.split(r"(?m)^(\w+\.(?:frag|vert|comp))$", output)
    logs = dict(zip(parts[::2], parts[1::2], strict=True))
    assert "ERROR" in logs.pop("broken.frag")
    assert [stages[file].explain(log) for file, log in logs.items() if "ERROR" in log] == []


def test_a_built_in_shader_that_is_saved_reaches_the_next_world(shader_copies, monkeypatch):
    """As in a checkout, while a notebook stays open."""
    (shader_copies / CHECKSUM_FILE).write_text(SOURCES.checksum)
    monkeypatch.setattr(sources, "data_folder", lambda name: shader_copies)
    assert Shaders().are_built_in
    edit_file(shader_copies / "life/step.frag", RULE_LINE, "return ~alive;")
    with ferment.life(cells=GLIDER, size=(9, 7)) as world:
        world.step()
        assert world.stats()["population"] == 9 * 7 - 5


def test_the_stored_checksum_is_current():
    assert SOURCES.are_as_shipped, "Run `python -m tests.gl.test_shaders`. Until then the engines take no shortcuts."


def test_every_include_is_reached_from_some_shader():
    reached = {path for n in SOURCES.texts if not n.endswith(".glsl") for path, _ in SOURCES.expand(n).origins}
    assert reached | {SOURCES.paths[HEAD]} == set(SOURCES.paths.values())


def test_a_saved_shader_runs_from_the_next_generation(shader_copies):
    with ferment.life(cells=GLIDER, size=(9, 7), shaders=shader_copies) as world:
        world.step()
        before = world.cells()
        assert not world._simulation.shaders.reload()
        edit_file(shader_copies / "life/step.frag", RULE_LINE, "return ~alive;")  # drops the rule's uniforms too
        assert world._simulation.shaders.reload()
        world.step()
        assert np.array_equal(world.cells(), 1 - before)


@pytest.mark.parametrize("name", ["life/step.frag", "life/lib/tiles.glsl", "life/read/extent.frag", "lib/areas.vert"])
def test_a_broken_file_is_named_with_its_own_line_and_the_old_shaders_run_on(shader_copies, name):
    with ferment.life(size=(37, 21), seed=1, shaders=shader_copies) as world:
        path = shader_copies / name
        good = path.read_text()
        path.write_text(good + "int broken = no_such_name;\n")
        place = re.escape(f"{path}, line {good.count(chr(10)) + 1}: ")
        with pytest.raises(ShaderError, match=place + ".*no_such_name"):
            world._simulation.shaders.reload()
        world.set(rule="B13/S2V")  # needs a variant that has not been compiled yet
        assert ferment.verify(world, 3) is None
        path.write_text(good)
        assert world._simulation.shaders.reload()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("#ifdef PLANE", "#ifdef PLANE\noops", "step.frag, line"),  # a branch that this world does not use
        ("life/lib/ages.glsl", "life/tile.glsl", 'no file "life/tile.glsl"'),
        ("void main()", "void mane()", "step.frag.*main"),
    ],
)
def test_other_faults_are_caught_on_saving(shader_copies, old, new, message):
    with ferment.life(size=9, shaders=shader_copies) as world:
        edit_file(shader_copies / "life/step.frag", old, new)
        with pytest.raises(ShaderError, match=message):
            world._simulation.shaders.reload()


def test_a_uniform_of_the_wrong_type_is_caught_on_saving(shader_copies):
    with ferment.life(size=9, shaders=shader_copies) as world:
        edit_file(shader_copies / "life/edit/soup.glsl", "uniform uint density;", "uniform uvec3 density;")
        edit_file(shader_copies / "life/edit/soup.glsl", ", density)) &", ", density.x)) &")
        edit_file(shader_copies / "life/edit/soup.glsl", ", density));", ", density.x));")
        with pytest.raises(ShaderError, match='uniform "density"'):
            world._simulation.shaders.reload()


@pytest.mark.parametrize("log", ["0:9(5): error: bad", "0(9) : error: bad", "ERROR: 0:9: error: bad"])
def test_each_vendors_log_is_read(log):
    expanded = SOURCES.expand("lib/reduce.frag")
    assert expanded.explain(log) == f"{SOURCES.paths['lib/fold.glsl']}, line 6: error: bad"


def test_missing_empty_and_stale_folders(shader_copies, tmp_path):
    with pytest.raises(ferment.FermentError, match="no such shader folder"):
        ferment.life(size=9, shaders=tmp_path / "nowhere")
    with pytest.raises(ferment.FermentError, match="none of Ferment's shaders"):
        ferment.life(size=9, shaders=shader_copies / "life")
    (shader_copies / "VERSION").write_text("0.0.1 abc")
    with pytest.warns(ferment.FermentWarning, match="another version"):
        ferment.life(size=9, shaders=shader_copies).close()


@pytest.mark.parametrize(
    ("name", "misplaced"),
    [
        ("life/read/inks.glsl", "life/inks.glsl"),
        ("life/edges/halo.frag", "halo.frag"),
        ("revolution/phases/collapse.frag", "revolution/collapse.frag"),
    ],
)
def test_a_copy_in_the_wrong_folder_is_refused_and_not_passed_over(shader_copies, name, misplaced):
    (shader_copies / name).rename(shader_copies / misplaced)
    with pytest.raises(ferment.FermentError, match=f"would not be used, as this version has it at {name}"):
        ferment.life(size=9, shaders=shader_copies)


def test_copies_never_overwrite_edits(shader_copies):
    edit_file(shader_copies / "life/step.frag", RULE_LINE, "return alive;")
    assert cli("shaders", shader_copies).status == 2
    assert "return alive;" in (shader_copies / "life/step.frag").read_text()


if __name__ == "__main__":
    (data_folder("shaders") / CHECKSUM_FILE).write_text(SOURCES.checksum + "\n")
