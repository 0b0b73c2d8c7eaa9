"""Pictures and arrays as a model's inputs."""

import shutil

import numpy as np
import pytest
from PIL import Image

import ferment
from ferment.models.cellwise.files import read_model
from tests.models.cellwise.samples import IDLE, write
from tests.support import cli

HEADER = "size: 3x2\nfields: {pixel: {type: vec4}, number: {type: float}}\ninputs:\n  photo: cat.png\n  bias: bias.csv"
CODE = """void update(inout Cell me) {
    me.pixel = photo((vec2(place) + 0.5) / vec2(size));
    me.number = bias(place.x + 3 * place.y - 1) + 0.001 * float(size_of(photo).x);
}"""
CAT = np.arange(0, 240, 10, np.uint8).reshape(2, 3, 4)
DOG = 255 - CAT


@pytest.fixture
def path(tmp_path):
    Image.fromarray(CAT).save(tmp_path / "cat.png")
    Image.fromarray(DOG).save(tmp_path / "dog.png")
    (tmp_path / "bias.csv").write_text("12\n-3.5\n1e2\n")
    return write(tmp_path, HEADER, CODE)


def seen(world):
    world.step()
    return np.rint(255 * world.cells()).tolist()


def test_the_code_reads_them(path):
    world = ferment.load(path)
    assert seen(world) == CAT.tolist()
    assert np.allclose(world.field("number"), np.add([[0, 12, -3.5], [100, 0, 0]], 0.003), atol=1e-5)
    assert dict(world.parameters) == {"photo": "cat.png", "bias": "bias.csv"}


def test_an_array_may_have_three_axes_and_be_longer_than_a_texture_is_wide(tmp_path):
    np.save(tmp_path / "w.npy", numbers := np.arange(3 * 7 * 2999, dtype=np.float32).reshape(3, 7, 2999))
    code = "void update(inout Cell me) { me.h = w(place.y, place.x, size_of(w).z - 1); }"
    world = ferment.load(write(tmp_path, "fields: {h: {type: float}}\ninputs: {w: w.npy}", code), size=(7, 3))
    world.step()
    assert np.array_equal(world.cells(), numbers[..., -1])


def test_every_way_to_replace_one(path, tmp_path, monkeypatch):
    world = ferment.load(path)
    for given in (tmp_path / "dog.png", "dog.png", DOG, DOG / 255, Image.fromarray(DOG), DOG.tolist()):
        world.set(photo=given)
        assert seen(world) == DOG.tolist()
        world.set(photo="cat.png")
    world.set(photo=np.full((1, 1), 0.2))
    assert seen(world)[1][2] == [51, 51, 51, 255]

    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    Image.fromarray(CAT).save("dog.png")  # which only the command line means
    (tmp_path / "story.yaml").write_text("model: mine.glsl\nevents: [{step: 1, set: {photo: dog.png}}]")
    ferment.load(tmp_path / "story.yaml").save("story.ferment")
    story = ferment.load("story.ferment")
    assert (seen(story), seen(story), story.parameters["photo"]) == (CAT.tolist(), DOG.tolist(), "dog.png")
    assert cli("run", path, "--set", "photo=dog.png", "--steps", 1, "--out", "out.npy").status == 0
    assert np.rint(255 * np.load("out.npy")).tolist() == CAT.tolist()


def test_a_photograph_is_turned_as_its_camera_says_and_deep_greys_are_kept(path, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6  # the camera was on its side
    Image.fromarray(np.rot90(CAT)).save(tmp_path / "turned.png", exif=exif)
    assert seen(ferment.load(path, photo=tmp_path / "turned.png")) == CAT.tolist()
    Image.fromarray(np.full((2, 3), 1000, np.uint16)).save(tmp_path / "deep.png")
    with Image.open(tmp_path / "deep.png") as opened:
        for deep in (tmp_path / "deep.png", opened):
            world = ferment.load(path, photo=deep)
            world.step()
            assert world.cells()[0, 0, 0] == pytest.approx(1000 / 65535)


def test_an_array_of_another_shape_gets_a_warning(path):
    with pytest.warns(ferment.FermentWarning, match=r"bias: the array has the shape \(2,\), and .* \(3,\)"):
        ferment.load(path, bias=[1, 2])


def test_a_batch_shares_an_array_and_varies_a_list(path):
    for photo, expected in ((DOG, [DOG]), ([CAT, "dog.png"], [CAT, DOG])):
        worlds = ferment.batch(path, photo=photo, bias=[1, 2, 3])
        worlds.step()
        assert np.array_equal(np.rint(255 * worlds.cells()), expected)
    assert np.array_equal(ferment.batch(path, cells=[CAT, DOG]).cells(), [CAT, DOG])


def test_no_output_takes_the_place_of_an_input(path, tmp_path):
    np.save(later := tmp_path / "later.npy", [1, 2, 3])
    (tmp_path / "story.yaml").write_text("model: mine.glsl\nevents: [{step: 1, set: {bias: later.npy}}]")
    for output in (("--out", later), ("--stats", tmp_path / "bias.csv")):
        assert cli("run", tmp_path / "story.yaml", "--steps", 2, *output).status == 2
    assert np.load(later).tolist() == [1, 2, 3]


def test_a_checkpoint_refuses_other_contents_and_a_copy_of_the_model_gets_them(path, tmp_path):
    np.save(tmp_path / "other.npy", [4, 5, 6.5])
    run = "run", path, "--set", "bias=other.npy", "--seed", 1, "--checkpoint", tmp_path / "run.ferment", "--steps"
    assert (cli(*run, 1).status, cli(*run, 2).status) == (0, 0)
    shutil.copy(tmp_path / "dog.png", tmp_path / "cat.png")
    assert "other contents in an input" in cli(*run, 3).err
    assert "is taken" in cli("new", tmp_path / "again.glsl", "--from", tmp_path / "run.ferment").err
    (tmp_path / "new").mkdir()
    assert cli("new", tmp_path / "new/again.glsl", "--from", tmp_path / "run.ferment").status == 0
    assert seen(ferment.load(tmp_path / "new/again.glsl")) == CAT.tolist()
    assert np.loadtxt(tmp_path / "new/bias.csv").tolist() == [4, 5, 6.5]


def test_a_sweep_varies_one_and_refuses_other_contents(path, tmp_path):
    (tmp_path / "sweep.yaml").write_text("source: mine.glsl\nsteps: 1\nvary: {photo: [cat.png, dog.png]}")
    rows = ferment.sweep(tmp_path / "sweep.yaml", tmp_path / "out", workers=1)
    assert rows["photo"].tolist() == ["cat.png", "dog.png"]
    assert np.allclose(rows["final_pixel_mean"], [np.linalg.norm(each / 255, axis=2).mean() for each in (CAT, DOG)])
    (tmp_path / "bias.csv").write_text("1\n2\n3\n")
    with pytest.raises(ferment.FermentError, match="an input of the model had other contents"):
        ferment.sweep(tmp_path / "sweep.yaml", tmp_path / "out", workers=1)


@pytest.mark.parametrize(
    ("name", "code", "message"),
    [
        ("gone.png", IDLE, "line 3: there is no file .*gone.png"),
        ("../cat.png", IDLE, "line 3: .* is outside the model's folder"),
        ("C:/cat.png", IDLE, "is outside the model's folder"),
        ("link.png", IDLE, "line 3: .* is a link to a file outside"),
        ("notes.txt", IDLE, "an input is a picture"),
        ("cut.png", IDLE, "line 3: cut.png: this picture is damaged"),
        ("text.png", IDLE, "text.png: this is no picture"),
        ("huge.npy", IDLE, "more than 16,777,216 numbers"),
        ("objects.npy", IDLE, "holds values of the type object"),
        ("nan.npy", IDLE, r"its number at \[1\] is nan"),
        ("headed.csv", IDLE, 'headed.csv, line 1: "x" is not a finite number'),
        ("pandas.csv", IDLE, "pandas.csv, line 1: an entry is empty"),
        ("square.csv", "void update(inout Cell me) { me.h = w[1]; }", r"w is an input. Call it, as in w\(i, j\)"),
        ("ragged.csv", IDLE, "ragged.csv, line 2: this row has 1 numbers"),
        ("square.csv", "void update(inout Cell me) { me.h = w(1); }", "has 2 axes, and the code reads it with 1"),
        ("square.csv", "void update(inout Cell me) { me.h = w(1.5, 2); }", "line 5: w is an array, and takes an int"),
        ("square.csv", "void update(inout Cell me) { me.h = w(1, 1) + w(1); }", "has 1 indices here, and 2 on line 5"),
        ("cut.png", "void update(inout Cell me) { me.h = w(place).x; }", "w is a picture, and takes a vec2"),
    ],
)
def test_a_bad_input_gets_its_line(path, name, code, message):
    (folder := path.parent / "model").mkdir()
    (folder / "link.png").symlink_to(path.with_name("cat.png"))
    (folder / "cut.png").write_bytes(path.with_name("cat.png").read_bytes()[:50])
    for file, text in {
        "text.png": "hi",
        "headed.csv": "x,y\n1,2",
        "ragged.csv": "1,2\n3",
        "square.csv": "1,2\n3,4",
    }.items():
        (folder / file).write_text(text)
    (folder / "pandas.csv").write_text(",0,1\n0,0.5,0.5")
    np.save(folder / "objects.npy", np.array([{}]))
    np.save(folder / "nan.npy", [1, np.nan])
    with (folder / "huge.npy").open("wb") as file:
        np.lib.format.write_array_header_1_0(file, {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)})
    with pytest.raises(ferment.FermentError, match=message):
        read_model(write(folder, f"fields: {{h: {{type: float}}}}\ninputs: {{w: {name}}}", code))


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"photo": "gone.jpg"}, 'photo: there is no file "gone.jpg"'),
        ({"photo": np.full((2, 2), 255.0)}, "runs from 0 to 1"),
        ({"photo": np.zeros((2, 2, 2))}, r"a picture is an array \[y, x\]"),
        ({"photo": 3}, "give the path of a file"),
        ({"bias": "dog.png"}, "that file is a picture"),
        ({"bias": np.zeros((2, 2))}, "has 2 axes"),
    ],
)
def test_a_bad_replacement_changes_nothing(path, values, message):
    world = ferment.load(path)
    with pytest.raises(ferment.FermentError, match=message):
        world.set(**values)
    assert seen(world) == CAT.tolist()
