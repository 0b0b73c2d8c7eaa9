"""A sample of every released format version. The files and the values here never change."""

import io
import json
import pickle
import shutil
from pathlib import Path

import pytest
from PIL import Image

import ferment
from ferment.app.state.settings import load_settings, settings_path
from tests.support import GLIDER, ROOT, checksum, cli, whole_state

RELEASED = ROOT / "tests/formats/released"
# name: bounds, generation, seed, and the checksum of the cells 40 steps later
WORLDS = {
    "life-v1.ferment": ((0, 0, 33, 21), 9, 9223372036854775813, "01f9c952bea2b545"),
    "open-v1.ferment": ((0, 0, 37, 24), 77, 306406345, "3f075dfccf264ad9"),
    "revolution-v1.ferment": ((0, 0, 31, 23), 30, 4, "6e2960a96195eee4"),
    "scenario-v1.yaml": ((0, 0, 40, 31), 0, 7, "500a391c650eb51c"),
    "life-v2.ferment": ((0, 0, 33, 21), 9, 9223372036854775813, "82ce6fc384c8ed12"),
    "open-v2.ferment": ((-5000000029, 61, 41, 18), 77, 5, "72b46a02edde85ac"),
    "revolution-v2.ferment": ((0, 0, 31, 23), 30, 4, "62d75925907ee667"),
    "story-v1.yaml": ((0, 0, 31, 23), 0, 4, "ccc285bc9ae48208"),
    "revolution-v3.ferment": ((0, 0, 31, 23), 30, 4, "22ac31fe6f718109"),
    "table-v4.ferment": ((0, 0, 33, 21), 5, 3, "8776688f5a844bbf"),
    "history-v4.ferment": ((0, 0, 33, 21), 5, 3, "d42dbba206292571"),
    "tube-v4.ferment": ((-1, 0, 32, 21), 25, 3, "b94a8a70b682e169"),
}


@pytest.mark.parametrize("name", WORLDS)
def test_a_released_world_opens_and_runs_on_as_it_did(name, engine):
    with ferment.load(RELEASED / name, engine=engine) as world:
        facts = world.bounds, world.generation, world.stats()["seed"]
        world.step(40)
        assert (*facts, checksum(world.cells())) == WORLDS[name]
        assert world.stats()["population"] > 0


def test_version_2_keeps_comments_a_given_limit_and_every_field(engine):
    simulation = ferment.load(RELEASED / "open-v2.ferment", engine=engine)._simulation
    assert (simulation.comments, simulation.setup.max_size) == (("#N Sample", "#C Größe: a comment."), 32768)
    world = ferment.load(RELEASED / "revolution-v2.ferment", engine=engine)
    names = "kind", "timer", "energy", "siege", "alert", "spent", "idle", "events"
    assert checksum(*map(world.field, names)) == "da5e74ff41fac300"
    assert (world.stats()["stress"], world.stats()["tension"]) == (67392863 / 2**30, 1)


def test_version_3_keeps_totals_and_events(engine):
    world = ferment.load(RELEASED / "revolution-v3.ferment", engine=engine)
    names = "peak_red", "total_suppressed", "total_spawned_white", "total_converted_red", "totals_from"
    assert [world.stats()[name] for name in names] == [74, 32, 96, 23, 0]
    events = world._simulation.script.events
    assert [(event.step, event.note) for event in events] == [(10, "Größe: the first."), (35, "")]


def test_version_4_keeps_marks(engine):
    world = ferment.load(RELEASED / "history-v4.ferment", engine=engine)
    world.step(40)
    assert checksum(world.field("history")) == "30f842407479c61b"


def test_a_released_checkpoint_with_a_file_of_events_resumes(tmp_path):
    path = shutil.copy(RELEASED / "checkpoint-v3.ferment", tmp_path)
    command = "run", "--size", "33x21", "--seed", 3, "--steps", 25, "--events", RELEASED / "events-v1.yaml"
    assert "at generation 15" in cli(*command, "--checkpoint", path).err
    expected = ferment.life(size=(33, 21), seed=3)
    expected.step(14)
    expected.set(rule="B36/S23")
    expected.step(4)
    expected.paint(14, 9, [[1] * 5] * 3)
    expected.paint(1, 2, GLIDER, mask=GLIDER)
    expected.step(7)
    assert whole_state(ferment.load(path)) == whole_state(expected)


def test_a_released_model_runs_on_from_its_own_text():
    world = ferment.load(RELEASED / "model-v2.ferment")
    assert checksum(*map(world.field, ("kind", "heat", "age", "debt"))) == "100ffa4462dcc92f"
    assert world.field("debt", (2, 2, 3, 1)).tolist() == [[-(2**40), 2**63 - 1, -(2**63)]]
    world.step(40)
    assert (world.generation, checksum(world.cells())) == (47, "3080bb8f1d7e2098")


def test_a_released_model_keeps_the_names_and_helpers_that_it_had():
    world = pickle.loads((RELEASED / "model-v2.pickle").read_bytes())
    world.step(40)
    assert checksum(world.field("height"), world.field("name")) == "2d15388e24d39ae5"


@pytest.mark.parametrize(("name", "steps"), [("model-v1.glsl", 12), ("model-file-v2.ferment", 7)])
def test_a_released_model_file_runs_as_it_did(name, steps):
    world = ferment.load(RELEASED / name, seed=2)
    world.step(steps)
    assert checksum(*map(world.field, world.fields)) == "752ff588fffe0b7b"


@pytest.mark.parametrize("version", [1, 2])
def test_a_released_checkpoint_resumes(version, tmp_path):
    path = shutil.copy(RELEASED / f"checkpoint-v{version}.ferment", tmp_path)
    command = "run", "--size", "33x21", "--seed", 3, "--steps", 25
    assert "at generation 10" in cli(*command, "--checkpoint", path).err
    cli(*command, "--out", tmp_path / "plain.ferment")
    assert checksum(ferment.load(path).cells()) == checksum(ferment.load(tmp_path / "plain.ferment").cells())


def test_an_open_checkpoint_with_the_checksum_of_its_whole_box_resumes(tmp_path):
    path = shutil.copy(RELEASED / "open-checkpoint-v2.ferment", tmp_path)
    assert "another run" in cli("run", "diehard", "--seed", 1, "--steps", 70, "--checkpoint", path).err
    for done, steps in [(50, 70), (70, 99)]:
        assert f"at generation {done}" in cli("run", "acorn", "--seed", 1, "--steps", steps, "--checkpoint", path).err
    expected = ferment.load("acorn", seed=1)
    expected.step(99)
    assert whole_state(ferment.load(path)) == whole_state(expected)


def test_a_checkpoint_with_progress_carries_on_its_rows_and_pictures(tmp_path):
    saved, rows, film = (shutil.copy(RELEASED / f"progress-v1.{end}", tmp_path) for end in ("ferment", "csv", "gif"))
    command = "run", "--size", "33x21", "--seed", 3, "--steps", 16, "--every", 4, "--frame", "33x21"
    result = cli(*command, "--checkpoint", saved, "--stats", rows, "--record", film)
    assert (result.status, "warning" in result.err, Image.open(film).n_frames) == (0, False, 5)
    generations = [line.split(",")[1] for line in Path(rows).read_text().splitlines()[1:]]
    assert generations == ["0", "4", "8", "12", "16"]


def test_a_released_pickle_opens_and_runs_on():
    world = pickle.loads((RELEASED / "revolution-v2.pickle").read_bytes())
    assert world.generation == 30
    world.step(40)
    assert checksum(world.cells()) == "62d75925907ee667"


def test_released_pickles_that_name_one_function_open_and_run_on():
    worlds = pickle.loads((RELEASED / "worlds-v3.pickle").read_bytes())
    made = ferment.life("LifeHistory", size=(33, 21), seed=3), ferment.load("brittle", size=(41, 35), seed=3)
    for world, expected in zip(worlds, made, strict=True):
        world.step(40)
        expected.step(9 + 40)
        assert whole_state(world) == whole_state(expected)


@pytest.mark.parametrize("source", ["glider", "brittle", "forest-fire"])
def test_a_new_pickle_names_only_one_function(source):
    named = []

    class Watching(pickle.Unpickler):
        def find_class(self, module, name):
            named.append(f"{module}.{name}")
            return super().find_class(module, name)

    world = ferment.load(source, size=32)
    again = Watching(io.BytesIO(pickle.dumps(world))).load()
    assert named == ["ferment.world.unpickle"]
    assert whole_state(again) == whole_state(world)
    assert again._simulation.model.path == world._simulation.model.path


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_released_settings_are_kept_whole(version):
    settings_path().parent.mkdir()
    shutil.copy(RELEASED / f"settings-v{version}.json", settings_path())
    stored = json.loads(settings_path().read_text())
    del stored["version"]
    assert stored.items() <= load_settings().model_dump().items()


def test_larger_than_life_with_b0_keeps_the_cells_that_were_saved_before_empty_space_turned_on():
    world = ferment.load(RELEASED / "larger-b0-v3.ferment")
    assert (world.bounds.size, world.stats()["population"]) == ((1 << 17, 72), 1)
    assert json.loads(cli("info", RELEASED / "larger-b0-v3.ferment", "--json").out)["population"] == 1
    with pytest.warns(ferment.FermentWarning, match="read as the live ones"):
        assert ferment.load(RELEASED / "larger-b0.rle").stats()["population"] == 504


def test_version_5_keeps_supers_states_and_an_events_marks(engine):
    world = ferment.load(RELEASED / "super-v5.ferment", engine=engine)
    world.step(40)
    assert (checksum(world.field("history")), world.field("history")[9, 11]) == ("a9672977aae3eaf3", 6)


def test_a_checkpoint_of_version_5_resumes_with_its_populations(tmp_path):
    """It was saved at generation 1,150, so only those can give the lifespan."""
    path = shutil.copy(RELEASED / "checkpoint-v5.ferment", tmp_path)
    result = cli("run", "r-pentomino", "--seed", 3, "--until-settled", "--checkpoint", path, "--json")
    assert "at generation 1150" in result.err
    assert json.loads(result.out)["lifespan"] == 1103


def test_a_checkpoint_of_lenia_from_before_convolve_resumes_and_its_seed_gives_the_same_world(tmp_path):
    stored = shutil.copy(RELEASED / "lenia-v4.ferment", tmp_path)
    world = ferment.load("lenia", size=(48, 46), seed=1)
    world.step(5)
    assert abs(world.cells() - ferment.load(stored).cells()).max() < 1e-5
    result = cli("run", "lenia", "--size", "48x46", "--seed", 1, "--steps", 7, "--checkpoint", stored)
    assert (result.status, "at generation 5" in result.err) == (0, True)


def test_version_5_keeps_vectors_inputs_and_strokes():
    world = ferment.load(RELEASED / "vectors-v5.ferment")
    assert checksum(*map(world.field, world.fields[:-1])) == "50f6472941d46aa3"
    assert [world.parameters[name] for name in ("mode", "tint", "photo")] == ["stormy", "teal", "data/photo.png"]
    world.step()
    assert world.cells((0, 0, 2, 1)).tolist() == [[[1, 2], [3, 4]]]
    assert world.field("visits")[5, 6].tolist() == [0, 15, 16]
