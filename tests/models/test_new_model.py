"""A model that nothing in Ferment has heard of runs, paints, saves, verifies and draws."""

import json
import pickle

import numpy as np
import pytest
from pydantic import create_model

import ferment
from ferment.core.fields import Field
from ferment.core.legend import Ink
from ferment.core.parameters import Parameters, setting
from ferment.models import MODELS
from ferment.models.cellwise.model import CellModel
from ferment.models.revolution.parameters import RevolutionParameters
from ferment.world import new_world
from tests.models.wildfire import Wildfire
from tests.support import checksum, cli, whole_state

BARE, TREE, FIRE = range(3)
STORMY = {"size": (67, 33), "seed": 5, "lightning": 0.01}


@pytest.mark.parametrize("topology", ["torus", "plane"])
def test_it_runs_and_is_painted(engine, topology):
    world = new_world(Wildfire(), cells=np.ones((9, 21)), topology=topology, engine=engine, growth=0, lightning=0)
    world.paint(0, 4, [[FIRE]])
    world.paint(1, 4, [[-7]], field="age")
    assert (world.field("age")[4, :3].tolist(), world.cells()[4, :3].tolist()) == ([0, -7, 0], [FIRE, TREE, TREE])
    burning = world.run(3)["kind_fire"].tolist()
    assert burning == ([1, 8, 16, 24] if topology == "torus" else [1, 5, 9, 13])
    assert world.field("age")[4, :5].tolist() == [-3, -10, -2, -1, 3]
    assert world.field("heat").dtype == np.float32
    assert world.stats()["age_mean"] == world.field("age").mean()
    assert world.stats()["heat_mean"] == pytest.approx(world.field("heat").mean())


@pytest.mark.parametrize("topology", ["torus", "plane"])
def test_both_engines_agree(topology):
    gpu, reference = (new_world(Wildfire(), topology=topology, engine=e, **STORMY) for e in ("gpu", "reference"))
    assert ferment.verify(gpu, 20) is None
    for world in (gpu, reference):
        world.step(9)
    assert checksum(gpu.cells(), gpu.field("age")) == checksum(reference.cells(), reference.field("age"))
    assert all(gpu.stats()[f"kind_{state}"] for state in ("bare", "tree", "fire"))


@pytest.mark.parametrize(
    ("old", "new", "where"),
    [("0.3 * at", "0.301 * at", (1, "burn", "heat")), ("max(me.age, 0) + 1", "max(me.age, 0) + 2", (1, "grow", "age"))],
)
def test_verify_finds_a_slip(old, new, where):
    found = ferment.verify(new_world(Wildfire(code=Wildfire.code.replace(old, new)), **STORMY), 5)
    assert (found.generation, found.phase, found.field) == where


def test_its_snapshot_opens_without_it(tmp_path):
    world, path = new_world(Wildfire(), **STORMY), tmp_path / "w.ferment"
    world.step(7)
    world.save(path)
    loaded = ferment.load(path)
    assert (loaded._simulation.model, type(loaded._simulation.model)) == (Wildfire(), CellModel)
    assert json.loads(cli("info", path, "--json").out)["population"] == world.stats()["population"]
    for each in (world, loaded):
        each.set(growth=0.2)
        each.step(7)
    assert whole_state(loaded) == whole_state(world)
    assert loaded.image(64).tobytes() == world.image(64).tobytes()
    assert whole_state(pickle.loads(pickle.dumps(loaded))) == whole_state(world)
    with pytest.raises(ferment.FermentError, match="Wildfire has no reference engine"):
        ferment.verify(loaded)
    assert ferment.verify(pickle.loads(pickle.dumps(world)), 1) is None


def test_a_pickle_runs_on_under_the_code_that_it_was_made_with(monkeypatch):
    slower = Wildfire.code.replace("0.3 * at", "0.2 * at")
    worlds = [new_world(model, **STORMY) for model in (Wildfire(), Wildfire(code=slower))]
    pickles = [pickle.dumps(world) for world in worlds]
    monkeypatch.setattr(Wildfire, "code", Wildfire.code.replace("0.3 * at", "0.1 * at"))
    twins = [pickle.loads(data) for data in pickles]
    for world in (*worlds, *twins):
        world.step(3)
    assert [whole_state(twin) for twin in twins] == [whole_state(world) for world in worlds]
    assert ferment.verify(twins[1], 1).field == "heat"  # it has kept its numpy methods, which say 0.3


@pytest.mark.parametrize(("look", "inks"), [("dark", ["3fb950", "ff7b29"]), ("light", ["1a7f37", "d1420a"])])
def test_it_is_drawn_in_its_own_colours(engine, look, inks):
    world = new_world(Wildfire(), cells=[[TREE, FIRE, BARE]], topology="plane", engine=engine)
    picture = world.image((90, 30), look=f"{look} no-glow")
    tree, fire, bare = (bytes(picture.getpixel((x, 15))).hex() for x in (15, 45, 75))
    assert [tree, fire] == inks
    assert bare not in inks


def test_once_it_is_listed_it_is_a_source(monkeypatch, tmp_path):
    monkeypatch.setitem(MODELS, "wildfire", Wildfire())
    world = "wildfire", "--size", "33x21", "--seed", 1, "--set", "lightning=0.02", "--steps", 6
    assert cli("verify", *world).status == 0
    assert cli("run", *world, "--out", tmp_path / "w.rle", "--stats", tmp_path / "w.csv").status == 0
    expected = ferment.load("wildfire", size=(33, 21), seed=1, lightning=0.02)
    assert np.genfromtxt(tmp_path / "w.csv", delimiter=",", names=True)["kind_fire"].tolist() == list(
        expected.run(6)["kind_fire"]
    )
    assert np.array_equal(ferment.load(tmp_path / "w.rle").cells(), expected.cells())


class Tally(CellModel):
    """Its first field is an amount, and its words fill two textures."""

    name = "tally"
    fields = (Field("level", "float32", (0, 2)), Field("total", "int64"), Field("debt", "int64", default=-(2**40)))
    code = "void update(inout Cell me) { me.level = at(0, 1).level; me.total = at(1, -1).debt; me.debt = me.total.yx; }"

    def update(self, me, given):
        me.level = given.at("level", 0, 1)
        me.total = given.at("debt", 1, -1)
        me.debt = me.total << 32 | (me.total >> 32 & 0xFFFFFFFF)


def test_floats_and_wide_integers_keep_every_bit(engine, tmp_path):
    random = np.random.default_rng(1)
    levels, debts = random.normal(size=(5, 7)).astype(np.float32), random.integers(-(2**63), 2**63, (5, 7))
    world = new_world(Tally(), cells=levels, engine=engine)
    assert world.stats()["debt_mean"] == -(2**40)
    world.paint(0, 0, debts, field="debt")
    world.save(tmp_path / "w.ferment")
    loaded = ferment.load(tmp_path / "w.ferment")
    assert checksum(loaded.cells(), loaded.field("debt")) == checksum(levels, debts)
    assert world.stats()["debt_mean"] == sum(debts.ravel().tolist()) / 35
    assert ferment.verify(world, 3) is None
    with pytest.raises(ferment.FermentError, match=r"\.ferment"):
        world.save(tmp_path / "w.rle")


def test_an_amount_is_drawn_along_the_palette_or_by_the_models_own_function():
    own = Tally(code=Tally.code + "vec3 colour(Cell me) { return vec3(me.level / 2.0, 0.0, 1.0); }")
    pictures = [new_world(model, cells=[[0, 1, 2]]).image((90, 30), "no-glow") for model in (Tally(), own)]
    ramp, colours = ([picture.getpixel((x, 15)) for x in (15, 45, 75)] for picture in pictures)
    assert sum(ramp[0]) < sum(ramp[1]) < sum(ramp[2])
    assert np.allclose(colours, [(0, 0, 255), (128, 0, 255), (255, 0, 255)], atol=1)


def one_parameter(kind, declaration):
    return create_model("One", __base__=Parameters, rate=(kind, declaration))


@pytest.mark.parametrize(
    ("declared", "cause"),
    [
        ({"fields": ()}, "from 1 to 16 stored fields"),
        ({"fields": (Field("level", "float64"),)}, "int32, int64 or float32"),
        ({"steps": ("level",)}, '"level" is used twice'),
        ({"fields": Field("level", "float32")}, "fields must be a tuple"),
        ({"steps": "update"}, "steps must be a tuple"),
        ({"steps": ("go",)}, r"lacks the function void go\("),
        ({"fields": (Field("size", "float32"),)}, '"size" is one that its code is given'),
        ({"fields": (Field("level", states=("a", "b"), default=2),)}, "int from 0 to 1 as its default"),
        ({"fields": (Field("level", states=("a", "b"), default="b"),)}, "int from 0 to 1 as its default"),
        ({"fields": (Field("level", "int32", default=0.5),)}, "plain int"),
        ({"fields": (Field("level", "float32", default=np.float32(1)),)}, "plain float"),
        ({"fields": (Field("level", "float32", (1, 1)),)}, "the smaller first"),
        ({"fields": (Field("level", "int32", (0, 9), strict=True),)}, "cannot have strict"),
        ({"fields": (Field("level", "int32", carriers=(1,)),)}, "cannot have strict"),
        ({"fields": (Field("level", "int32", of_place=True),)}, "cannot have strict"),
        ({"fields": Wildfire.fields, "colours": {"tre": Ink("ff0000", "ff0000")}}, '"tre", which is no state'),
        ({"fields": Wildfire.fields, "colours": {"tree": Ink("#ff0000", "red")}}, "must be like Ink"),
        ({"fields": Wildfire.fields, "colours": {"tree": "ff0000"}}, "must be like Ink"),
        ({"parameters": one_parameter(str, setting("a"))}, "an int or a float"),
        ({"parameters": one_parameter(float, 0.5)}, "declared with setting"),
        ({"parameters": one_parameter(float, setting(0.5))}, "needs a least and a most"),
        ({"parameters": one_parameter(float, setting(5, 0, 1))}, "a default between them"),
        ({"parameters": RevolutionParameters}, "cannot be fixed_point"),
        ({"code": "\n\nvoid update(inout Cell me) { me.levle = 1.0; }"}, "Tally's code, line 3"),
    ],
)
def test_a_faulty_model_is_refused(declared, cause):
    with pytest.raises(ferment.FermentError, match=cause):
        new_world(Tally(**declared), size=9).step()


@pytest.mark.parametrize(
    ("declared", "cause"),
    [
        ({"code": Tally.code + "void start(inout Cell me) { me.level = 1.0; }"}, "lacks the method start"),
        ({"code": "void derive(inout Cell me) {}", "steps": ("derive",)}, "has no reference engine"),
    ],
)
def test_a_reference_needs_a_method_for_each_function(declared, cause):
    with pytest.raises(ferment.FermentError, match=cause):
        ferment.verify(new_world(Tally(**declared), size=9))
