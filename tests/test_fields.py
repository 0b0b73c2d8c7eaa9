"""Reading and painting fields, and `run`, through the public interface."""

import numpy as np
import pytest

import ferment
from tests.support import GLIDER, whole_state

EMPTY, RED, WHITE, NEUTRAL = range(4)
STORED = ("kind", "timer", "energy", "siege", "alert", "spent", "idle", "events")
BUSY = {"size": (37, 23), "seed": 2, "white_density": 0.3, "cluster_density": 0.02, "neutral_density": 0.05}


def one_of_each(engine):
    world = ferment.revolution(cells=np.zeros((21, 23)), engine=engine)
    world.paint(0, 0, [[EMPTY, RED, WHITE, NEUTRAL]])
    return world


def row(world, name):
    return world.field(name, (0, 0, 4, 1))[0].tolist()


def test_names_and_types(engine):
    life, revolution = ferment.life(cells=GLIDER, engine=engine), one_of_each(engine)
    assert (life.fields, life.field("state").tolist()) == (("state",), GLIDER.tolist())
    assert revolution.fields == (*STORED, "fear", "allies", "bold", "legitimate")
    types = [revolution.field(name).dtype.name for name in revolution.fields]
    assert types == ["uint8"] * 7 + ["uint16", "int16", "int16", "bool", "bool"]


def test_a_field_is_painted_only_into_cells_that_carry_it(engine):
    """On the GPU, a WHITE's idle lies in the bits of a RED's timer."""
    world = one_of_each(engine)
    world.paint(0, 0, [[201] * 4], field="idle")
    assert (row(world, "idle"), row(world, "timer")) == ([0, 0, 201, 0], [0, 60, 0, 0])
    world.paint(0, 0, [[7] * 4], field="timer")
    assert (row(world, "idle"), row(world, "timer")) == ([0, 0, 201, 0], [0, 7, 0, 0])
    assert (row(world, "kind"), row(world, "energy")) == ([0, 1, 2, 3], [0, 100, 0, 0])
    world.paint(1, 0, [[WHITE, RED]], field="kind")
    assert (row(world, "kind"), row(world, "idle"), row(world, "timer")) == ([0, 2, 1, 3], [0] * 4, [0] * 4)


def test_both_engines_take_any_painted_fields_alike():
    worlds = [ferment.revolution(**BUSY, engine=engine) for engine in ("gpu", "reference")]
    random = np.random.default_rng(1)
    for name, most in zip(STORED, (3, 255, 255, 63, 63, 1, 255, 511), strict=True):
        x, y = (int(n) for n in random.integers(-40, 40, 2))
        values, mask = random.integers(0, most + 1, (19, 31)), random.random((19, 31)) < 0.7
        before = {other: worlds[0].field(other, (x, y, 31, 19)) for other in STORED}
        carries = {"kind": True, "events": True, "idle": before["kind"] == WHITE}.get(name, before["kind"] == RED)
        for world in worlds:
            world.paint(x, y, values, mask=mask, field=name)
            assert np.array_equal(world.field(name, (x, y, 31, 19)), np.where(mask & carries, values, before[name]))
            for other in set(STORED) - {name} if name != "kind" else ():
                assert np.array_equal(world.field(other, (x, y, 31, 19)), before[other]), (name, other)
    assert whole_state(worlds[0]) == whole_state(worlds[1])
    assert ferment.verify(worlds[0], 3) is None


def test_a_mask_keeps_what_it_leaves_out(engine):
    world = one_of_each(engine)
    world.paint(1, 0, [[9]], field="timer")
    world.paint(0, 0, [[RED, 99, EMPTY, -1]], mask=[[1, 0, 1, 0]])
    assert (row(world, "kind"), row(world, "timer")) == ([RED, RED, EMPTY, NEUTRAL], [60, 9, 0, 0])
    gun = ferment.load("gosper-gun", engine=engine)
    gun.paint(10**6, 0, [[1]], mask=[[False]])
    assert gun.bounds == (0, 0, 36, 9)


@pytest.mark.parametrize("topology", ["torus", "plane"])
def test_derived_fields_are_what_the_next_step_goes_by(engine, topology):
    world = ferment.revolution(**BUSY, topology=topology, engine=engine, fear_radius=8, fear_factor=0.1)
    world.step(6)
    derived = {name: world.field(name) for name in ("fear", "allies", "bold", "legitimate")}
    assert np.array_equal(world.field("fear", (30, 3, 7, 2)), derived["fear"][3:5, 30:])
    assert derived["legitimate"].sum() == world.stats()["legitimate"] > 0
    simulation, white = world._simulation, world.cells() == WHITE
    assert simulation.advance_phase() == "survey"
    surveyed = simulation.reader.unfinished(simulation.grid)
    assert np.array_equal(derived["fear"], surveyed["fear"])
    assert np.array_equal(derived["allies"], surveyed["allies"])
    assert np.array_equal(derived["bold"], white & (surveyed["bold"] == 1))
    assert 0 < derived["bold"].sum() < white.sum()


@pytest.mark.parametrize(("steps", "every", "rows"), [(0, 1, [3]), (4, 2, [3, 5, 7]), (7, 3, [3, 6, 9, 10])])
def test_run_gives_the_start_every_so_many_and_the_end(engine, steps, every, rows):
    world = ferment.revolution(**BUSY, engine=engine)
    world.step(3)
    twin = world.copy()
    table = world.run(steps, every=every)
    assert table["generation"].tolist() == rows
    for number, generation in enumerate(rows):
        twin.step(generation - twin.generation)
        assert {name: column[number] for name, column in table.items()} == twin.stats()
    assert whole_state(world) == whole_state(twin)


def test_run_follows_an_open_world():
    table = ferment.load("r-pentomino").run(1103, every=1000)
    assert (table["population"].tolist(), table["width"][-1]) == ([5, 156, 116], 501)


def test_a_picture_takes_the_words_of_look():
    world = ferment.revolution(**BUSY)
    plain, light, feared = (np.asarray(world.image(80, look=look)) for look in (None, "light", "light fear"))
    assert plain.mean() < 128 < light.mean()
    assert feared[..., 0].mean() < light[..., 0].mean()


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda world: world.field("enrgy"), 'no field "enrgy". Did you mean "energy"'),
        (lambda world: world.field(3), "no field"),
        (lambda world: world.paint(0, 0, [[1]], field="fear"), "worked out from other fields"),
        (lambda world: world.paint(0, 0, [[1, 64]], field="siege"), r"\[0, 1\] is 64, .* from 0 to 63"),
        (lambda world: world.paint(0, 0, [[1.5]], field="energy"), "whole numbers"),
        (lambda world: world.paint(0, 0, [[1, 1]], mask=[[True]]), "shape"),
        (lambda world: world.paint(0, 0, [[1]], mask=[[2]]), "only True and False"),
        (lambda world: world.paint(0, 0, np.ones((1, 24)), field="idle"), "overlap itself"),
        (lambda world: world.run(5, every=0), "every must be"),
        (lambda world: world.run(-1), "generations must be"),
        (lambda world: world.run(10**15), "Raise every"),
        (lambda world: world.image(look="ligth"), 'Did you mean "light"'),
        (lambda world: world.image(look=["light"]), "words in one text"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(action, message):
    world = one_of_each("reference")
    before = whole_state(world)
    with pytest.raises(ferment.FermentError, match=message):
        action(world)
    assert whole_state(world) == before
