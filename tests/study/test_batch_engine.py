"""Worlds of Revolution and of model files share their draws, and each is bit for bit as it is alone."""

import warnings

import numpy as np
import pytest

import ferment
from ferment.geometry.grid import Size
from ferment.gl import target
from ferment.gl.batch.atlas import Atlas
from ferment.gl.batch.uniforms import KEYED_STEPS, UniformTables
from ferment.study.batch import engine_group
from ferment.study.batch.engine_group import EngineGroup
from ferment.util.paths import data_folder
from ferment.util.work import finish
from tests.gl.watching import each_draw
from tests.models.cellwise.samples import currents, write
from tests.support import edit_file, whole_state

CROWDED = {"white_density": 0.3, "cluster_density": 0.02}


def both_ways(source, shared, varied):
    count = len(next(iter(varied.values())))
    own = [{name: values[world] for name, values in varied.items()} for world in range(count)]
    return ferment.batch(source, **shared, **varied), [ferment.load(source, **shared, **each) for each in own]


def group_sizes(worlds):
    return [len(group) if isinstance(group, EngineGroup) else "alone" for group in worlds._open.groups]


def assert_step_alike(worlds, alone, *strides):
    for steps in strides:
        for each in (worlds, *alone):
            each.step(steps)
        stats, cells = worlds.stats(), worlds.cells()
        for index, world in enumerate(alone):
            assert {name: column[index] for name, column in stats.items()} == world.stats()
            assert cells[index].tobytes() == world.cells().tobytes()
    for index, world in enumerate(alone):
        with worlds.world(index) as copy:
            assert whole_state(copy) == whole_state(world)


@pytest.mark.parametrize(("size", "topology"), [((22, 20), "torus"), ((21, 35), "torus"), ((37, 22), "plane")])
def test_revolution_with_each_worlds_own_parameters(size, topology):
    """Seven worlds leave a slot spare, and every live parameter differs."""
    rng = np.random.default_rng(1)
    varied = {"seed": [0, 1, 2, 3, 4, 5, 2**64 - 1], "neutral_density": rng.random(7) / 5}
    for name, setting in ferment.revolution(size=20, engine="reference")._simulation.parameters.settings().items():
        if not setting.starting:
            values = np.clip(setting.default * rng.uniform(0.5, 1.6, 7), setting.least, setting.most)
            varied[name] = values.round().astype(int) if setting.type is int else values.round(3)
    worlds, alone = both_ways("revolution", {"size": size, "topology": topology, **CROWDED}, varied)
    assert group_sizes(worlds) == [7]
    assert_step_alike(worlds, alone, 0, 1, KEYED_STEPS + 2)
    assert len({world.stats()["outcome_step"] for world in alone}) > 2


@pytest.mark.parametrize("topology", ["torus", "plane"])
def test_a_model_with_floats_kernels_inputs_and_totals(tmp_path, topology):
    varied = {"seed": [1, 2, 3], "lean": [0.3, -0.2, 0], "mode": ["calm", "stormy", "calm"]}
    worlds, alone = both_ways(currents(tmp_path), {"topology": topology}, varied | {"tint": ["red", "teal", "gold"]})
    assert group_sizes(worlds) == [3]
    assert_step_alike(worlds, alone, 0, 1, 4)


@pytest.mark.parametrize(
    ("source", "shared", "varied"),
    [
        ("schelling", {"size": (13, 9)}, {"reach": [1, 10, 3, 2], "wanted": [0.3, 0.9, 0.5, 0.7]}),
        ("forest-fire", {"size": (1, 7), "lightning": 0.001}, {"growth": np.linspace(0, 0.1, 11)}),
    ],
)
def test_built_in_models_in_short_bands(source, shared, varied, on_device):
    on_device(draw_texels=16)
    worlds, alone = both_ways(source, {"seed": 3, **shared}, varied)
    assert group_sizes(worlds) == [len(alone)]
    assert_step_alike(worlds, alone, 5)
    assert np.array_equal(worlds.cells((-2, 5, 9, 6))[1], alone[1].cells((-2, 5, 9, 6)))


@pytest.mark.slow
@pytest.mark.parametrize("model", sorted(path.stem for path in data_folder("config").glob("*/*.glsl")))
def test_every_built_in_model(model):
    worlds, alone = both_ways(model, {"size": (46, 38)}, {"seed": [1, 2, 3]})
    assert group_sizes(worlds) == [3]
    assert_step_alike(worlds, alone, 6)


def test_a_global_that_starts_from_a_parameter_and_a_local_that_hides_one(tmp_path):
    header = "fields: {n: {type: int}}\nparameters: {by: {type: int, default: -5}, on: {type: bool, default: no}}"
    code = "int twice = 2 * by;\nvoid update(inout Cell me) { int by = 100; me.n += twice + (on ? by : 0); }"
    worlds = ferment.batch(write(tmp_path, header, code), size=(3, 2), by=[1, -4], on=[False, True])
    worlds.step()
    assert worlds.cells()[:, 1, 2].tolist() == [2, 92]


@pytest.mark.parametrize("source", ["revolution", "schelling"])
def test_the_draws_of_a_step_do_not_grow_with_the_worlds(source):
    counts = []
    for count in (2, 23):
        drawn = []
        with each_draw(drawn.append), ferment.batch(source, size=(22, 20), seed=range(count)) as worlds:
            worlds.step(9)
            drawn.clear()
            worlds.step()
            counts.append(len(drawn))
    assert counts[0] == counts[1] > 1


def test_each_world_has_its_own_events(tmp_path):
    model = currents(tmp_path)
    events = [
        "[]",
        "[{step: 2, set: {lean: 0.9}, stroke: [{brush: stir, from: [35, 3], to: [40, 9], radius: 4}]}]",
        "[{step: 2, set: {mode: stormy}}, {step: 3, fill: [{at: [1, 2], size: 5x3, field: heat, value: 1}]}]",
    ]
    alone = []
    for number, listed in enumerate(events):
        (tmp_path / f"{number}.yaml").write_text(f"model: {model.name}\nseed: {number}\nevents: {listed}\n")
        alone.append(ferment.load(tmp_path / f"{number}.yaml"))
    group = EngineGroup.of([world._simulation for world in alone])
    finish(group.stepping(2))
    group.keep([2, 1])
    finish(group.stepping(3))
    for number, world in enumerate(alone[:0:-1]):
        world.step(5)
        assert whole_state(ferment.World(group.copy_of(number))) == whole_state(world)


def test_a_story_and_its_snapshot_go_on_with_their_events_and_values(tmp_path):
    story = tmp_path / "story.yaml"
    story.write_text(
        "model: revolution\nsize: 22x20\nparameters: {white_density: 0.3, cluster_density: 0.02}\nevents:\n"
        "- {step: 3, set: {reaction: 0}}\n- {step: 7, fill: [{at: [19, 17], size: 5x5, value: RED}]}\n"
    )
    worlds, alone = both_ways(story, {}, {"seed": [1, 2, 3]})
    assert_step_alike(worlds, alone, 3, 2)
    worlds.world(1).save(tmp_path / "middle.ferment")
    assert_step_alike(worlds, alone, 4)
    worlds, alone = both_ways(tmp_path / "middle.ferment", {}, {"wander": [0, 1]})
    assert group_sizes(worlds) == [2]
    assert worlds.stats()["stress"].all()
    assert_step_alike(worlds, alone, 0, 4)


def test_counts_of_scratch_fields_come_with_a_snapshot(tmp_path):
    header = "fields: {n: {type: int}, gain: {type: int, scratch: true}}\nparameters: {by: 1}\ncounts: [gained]"
    code = "int gained(Cell me) { return me.gain; }\n"
    code += "void update(inout Cell me) { me.gain = int(by) + int(total(gained)) % 7; me.n += me.gain; }"
    with ferment.load(write(tmp_path, header, code), size=(5, 3)) as world:
        world.step(3)
        world.save(tmp_path / "saved.ferment")
    worlds, alone = both_ways(tmp_path / "saved.ferment", {}, {"seed": [1, 1, 1]})
    assert group_sizes(worlds) == [3]
    assert worlds.stats()["gained"].all()
    assert_step_alike(worlds, alone, 0, 2)


def test_only_the_worlds_with_invalid_cells_warn_and_as_they_would_alone(tmp_path):
    header = "fields: {heat: {type: float}}\nparameters: {last: {type: int, default: 0, range: [0, 9]}}"
    code = "void update(inout Cell me) { me.heat = 1.0 / float(generation > last || place != ivec2(last, 1)); }"
    worlds, alone = both_ways(write(tmp_path, header, code), {"size": (7, 3), "seed": 1}, {"last": [0, 2, 0, 6]})
    given = []
    for each in ([worlds], alone):
        with warnings.catch_warnings(record=True, action="always") as caught:
            for one in each:
                one.step(4)
                one.stats()
        given.append([str(warning.message) for warning in caught])
    assert given[0] == given[1]
    assert ["cell (2, 1)" in given[0][0], "cell (6, 1)" in given[0][1], len(given[0])] == [True, True, 2]


def test_worlds_that_need_other_draws_form_other_groups(tmp_path, monkeypatch):
    model = currents(tmp_path)
    worlds, alone = both_ways(model, {"seed": 1}, {"sweeps": [3, 1, 3, 3, 3], "reach": [3, 3, 3, 2, 2]})
    assert group_sizes(worlds) == [2, 1, 2]
    assert_step_alike(worlds, alone, 2)
    (tmp_path / "story.yaml").write_text(f"model: {model.name}\nevents: [{{step: 1, set: {{reach: 1}}}}]\n")
    assert group_sizes(ferment.batch(tmp_path / "story.yaml", seed=[1, 2])) == ["alone"] * 2
    monkeypatch.setattr(engine_group, "MAX_WORLDS", 4)
    assert group_sizes(ferment.batch("forest-fire", size=4, seed=range(9))) == [3, 3, 3]


def test_a_group_that_the_driver_cannot_hold_is_split(monkeypatch):
    monkeypatch.setattr(target, "largest_texture", lambda: 70)
    worlds, alone = both_ways("forest-fire", {"size": (19, 9)}, {"seed": range(8)})
    assert 1 < max(group_sizes(worlds)) < 8
    assert_step_alike(worlds, alone, 3)


def test_an_edited_shader_runs_the_worlds(shader_copies):
    edit_file(shader_copies / "cellwise/step.frag", "    PHASE(me);", "")
    worlds = ferment.batch("forest-fire", size=(5, 3), seed=[1, 2], shaders=shader_copies)
    assert group_sizes(worlds) == ["alone"] * 2
    assert not worlds.cells().any()


def test_hashes_tell_worlds_apart_by_their_saved_fields_alone(tmp_path):
    header = "fields: {n: {type: int}, noise: {type: float, scratch: true}}\nparameters: {x: {type: int, default: 0}}"
    code = "void update(inout Cell me) { me.n = int(place == ivec2(x, generation % 2)); me.noise = random(0); }"
    worlds, alone = both_ways(write(tmp_path, header, code), {"size": (67, 9)}, {"x": [1, 9, 1], "seed": [1, 2, 3]})
    hashes = []
    for _ in range(3):
        for each in (worlds, *alone):
            each.step()
        hashes.append(worlds._open.groups[0].slots.engine.state_hashes().get())
        assert hashes[-1] == [world._simulation.reader.state_hash().get() for world in alone]
    assert hashes[0] == hashes[2]
    assert hashes[0][0] == hashes[0][2]
    assert len({*hashes[0], *hashes[1]}) == 4


@pytest.mark.parametrize(("worlds", "slot"), [(1, (5, 3)), (7, (5, 3)), (4093, (2, 2)), (100, (1000, 2))])
def test_an_atlas_is_compact_and_gives_back_what_it_took(worlds, slot):
    atlas = Atlas.of(worlds, Size(*slot))
    assert worlds <= atlas.columns * atlas.rows <= 1.15 * worlds
    slots = np.arange(worlds * slot[0] * slot[1]).reshape(worlds, slot[1], slot[0], 1)
    texels = atlas.join(slots)
    assert max(texels.shape) <= 1000
    assert np.array_equal(atlas.split(texels), slots)
    assert np.array_equal(texels[atlas.slot(atlas.size_of(Size(*slot)), worlds // 2).slices], slots[worlds // 2])


def test_verify_names_a_batch_that_differs_from_the_world_alone(monkeypatch):
    keys = UniformTables.keys
    monkeypatch.setattr(UniformTables, "keys", lambda tables, step: keys(tables, step + 1))
    assert ferment.verify(ferment.load("forest-fire", size=(19, 9), growth=0.1), 3).stepper == "batch engine"


def test_ctrl_c_leaves_all_the_groups_at_one_generation(tmp_path, monkeypatch):
    worlds, alone = both_ways(currents(tmp_path), {"seed": 1}, {"sweeps": [3, 1, 3]})
    stepping = EngineGroup.stepping

    def interrupted(group, generations):
        if group.generation == 3 and len(group) == 1:
            monkeypatch.undo()
            raise KeyboardInterrupt
        return stepping(group, generations)

    worlds._open._stride = 3
    monkeypatch.setattr(EngineGroup, "stepping", interrupted)
    with pytest.raises(KeyboardInterrupt):
        worlds.step(1000)
    (generation,) = set(worlds.stats()["generation"])
    assert 3 < generation <= 9
    for world in alone:
        world.step(generation)
    assert_step_alike(worlds, alone, 0)


@pytest.mark.filterwarnings("ignore::ferment.FermentWarning")
def test_a_copy_knows_of_the_counts_that_are_not_finite(tmp_path):
    header = "fields: {heat: {type: float}, spare: {type: int, scratch: true}}\ncounts: [hot]"
    code = "void update(inout Cell me) { me.heat = float(place.x); }\nfloat hot(Cell me) { return 1.0 / me.heat; }"
    worlds, alone = both_ways(write(tmp_path, header, code), {"size": (5, 3)}, {"seed": [1, 2]})
    assert_step_alike(worlds, alone, 1)
    assert worlds.world(1).stats()["invalid"] == alone[1].copy().stats()["invalid"] == 3
