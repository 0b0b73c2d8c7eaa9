"""The batch atlas's readings, its search for repeats and its textures. tests/study/test_batch.py tests its cells."""

import gc
import itertools

import moderngl
import numpy as np
import pytest

import ferment
from ferment.geometry.grid import Box
from ferment.gl.commands.queue import QUEUE
from ferment.gl.target import Target
from ferment.models.life.batch import history, readings
from ferment.models.life.batch.atlas import BatchAtlas
from ferment.models.life.batch.history import History
from ferment.models.life.batch.members import pack_world
from ferment.models.life.batch.store import Store
from ferment.models.life.batch.tiling import MAX_WORLDS, axes_of, key_of, places_of, worlds_of
from ferment.study.settling.batched import AtlasTracker, first_generations, settle_all
from ferment.util.work import finish
from tests.support import GLIDER

MIXED = ["Life", "B013/S23", "AntiLife", "tlife", "/2/3"]


def soups(rules, size, topology, density=0.4):
    options = {"size": size, "topology": topology, "density": density, "engine": "reference"}
    return [ferment.life(rule, seed=seed, **options) for seed, rule in enumerate(rules)]


def atlas_of(worlds):
    simulations = [world._simulation for world in worlds]
    return BatchAtlas.of(map(pack_world, simulations), simulations[0].shaders)


def pattern_of(world):
    return world._simulation.reader.pattern(world.bounds)


@pytest.mark.parametrize(
    ("topology", "size", "rules"),
    [("torus", (49, 35), MIXED), ("plane", (3, 18), MIXED), ("open", (51, 19), [*MIXED, "23/3/256"])],
)
def test_readings_equal_the_reference(topology, size, rules, monkeypatch):
    monkeypatch.setattr(readings, "FOLD", 3)  # so that a world's parts take several levels
    worlds = soups(rules, size, topology)
    atlas = atlas_of(worlds)
    found = readings.Readings.merged([finish(atlas.reading(steps, outlined=True)) for steps in (0, 3, 18)])
    for number, world in enumerate(worlds):
        for population, outline in zip(found.populations[:, number], found.outlines[:, number], strict=True):
            cells = pattern_of(world)
            assert population == np.count_nonzero(cells)
            if atlas.grid:
                across, down = axes_of(atlas.grid)
                for words, axis, used in zip(np.split(outline, [across.tiles]), (across, down), (0, 1), strict=True):
                    tiles, places = axis.holders()
                    assert np.array_equal(words[tiles] >> places & 1, cells.any(axis=used))
            else:
                assert Box.between(*outline.tolist()).moved(*atlas.members[number].corner) == world.bounds
            world.step()


@pytest.mark.parametrize("topology", ["torus", "open"])
def test_each_world_takes_its_own_number_of_generations(topology):
    worlds = soups(MIXED, (25, 19), topology)
    atlas = atlas_of(worlds)
    before = atlas.copy()
    generations = np.array([0, 1, 21, 6, 3])
    finish(atlas.stepping(generations))
    for number, world in enumerate(worlds):
        assert np.array_equal(pattern_of(ferment.World(before.simulation(number, "reference"))), pattern_of(world))
        world.step(int(generations[number]))
        assert np.array_equal(pattern_of(ferment.World(atlas.simulation(number, "reference"))), pattern_of(world))
        assert atlas.stats(number) == world.stats()


def first_repeat(world, steps):
    seen = {}
    for generation in range(steps + 1):
        if not pattern_of(world).any():  # it has died
            return generation, 1
        since = seen.setdefault(world.cells().tobytes(), generation)
        if since != generation:
            return since, generation - since
        world.step()
    return None


def test_the_search_finds_the_first_repeat_while_worlds_are_dropped(monkeypatch):
    monkeypatch.setattr(history, "RANGE_LENGTH", 5)
    monkeypatch.setattr(history, "MIN_ROOM", 4)
    worlds = soups(["Life", "B013/S23", "B34/S34", "/2/3"] * 4, (7, 5), "torus")
    worlds.append(ferment.life(cells=GLIDER, size=(7, 5), engine="reference"))  # which is back after 140
    tracked = AtlasTracker(atlas_of(worlds))
    for generations in (0, 7, 1, 22, 60, 60):
        finish(tracked.advancing(generations, is_last=False))
        tracked.drop({world for world in tracked.worlds if tracked.trackers[world].cycle})
    expected = [first_repeat(world, 150) for world in worlds]
    assert [tracker.cycle for tracker in tracked.trackers] == expected
    assert expected[-1] == (0, 140)
    assert len(set(expected)) > 8


def test_hashes_that_are_equal_by_chance_are_no_repeat(monkeypatch):
    searching = History.searching

    def misled(self, latest, shortest, even):
        """Every world seems to have the period 1, and then 2."""
        periods, ago = yield from searching(self, latest, shortest, even)
        is_false = (shortest <= 2) & (self.generations > 2)
        return np.where(is_false, shortest, periods), np.where(is_false, 0, ago)

    monkeypatch.setattr(History, "searching", misled)
    worlds = [ferment.life(cells=GLIDER, size=7, engine="reference")] * 2
    assert finish(settle_all(atlas_of(worlds), 40)) == [(28, 0)] * 2


@pytest.mark.parametrize("topology", ["torus", "open"])
@pytest.mark.parametrize("holds", [lambda counts: counts < 9, lambda counts: counts % 31 == 0])
def test_first_generations(topology, holds):
    worlds = soups(MIXED[:4] * 3 + ["/2/3"], (7, 5), topology)
    worlds[1].step()  # so that its empty space is alive at first
    atlas = atlas_of(worlds)
    found = finish(first_generations(atlas, 63, holds))
    held = [np.flatnonzero(holds(world.run(63)["population"])).tolist() for world in worlds]
    assert found == [each[0] if each else None for each in held]
    assert None in found
    assert len(set(found)) > 3
    assert not atlas.elapsed.any()
    assert finish(first_generations(atlas, 0, holds)) == [0 if each == 0 else None for each in found]


def test_worlds_that_drift_apart_are_not_stepped_to_the_end():
    cells = np.zeros((2, 20, 20), np.uint8)
    cells[:, 17:, 17:] = GLIDER
    cells[0, 2, 8:11] = 1  # a blinker
    cells[1, :3, :3] = np.rot90(GLIDER, 2)
    worlds = ferment.batch(cells=cells, topology="open")
    for steps in (61, 62, 65):  # the proof comes at 60
        found = worlds.identify(steps)
        for number, each in enumerate(cells):
            alone = ferment.identify(ferment.life(cells=each, topology="open", engine="reference"), steps)
            assert {key: column[number] for key, column in found.items()} == alone
    found = worlds.identify(10**12)
    assert (found["kind"].tolist(), found["lifespan"].tolist()) == (["unsettled"] * 2, [0, 0])


def test_cells_are_read_back_only_when_asked_for_and_then_once(monkeypatch):
    calls = []
    for owner, name in ((Store, "read"), (Store, "of"), (Target, "read")):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given, real=real, name=name: calls.append(name) or real(*given))
    worlds = ferment.batch(size=(25, 19), topology="open", seed=range(5))
    worlds.step(40)
    worlds.step(3)
    assert calls == ["of"]
    worlds.stats(), worlds.cells(), worlds.world(3)
    assert calls == ["of", "read"]


@pytest.mark.parametrize("closes", [True, False])
def test_its_textures_are_released(closes, monkeypatch):
    ferment.batch(size=9, seed=[1, 2]).step()  # which makes those that last as long as the process
    made = []
    real = Target.__init__
    monkeypatch.setattr(Target, "__init__", lambda self, *given: made.append(self) or real(self, *given))
    worlds = ferment.batch(size=(25, 19), topology="open", seed=range(3))
    worlds.step(5)
    worlds.identify(5)
    list(itertools.islice(worlds._worlds.stepping(50), 7))  # work that is dropped part way
    QUEUE.finish()
    monkeypatch.undo()
    if closes:
        worlds.close()
    else:
        del worlds
        gc.collect()
        ferment.life(size=9).close()
    assert len(made) > 5
    assert all(type(target.texture.mglo) is moderngl.InvalidObject for target in made)


def test_keys_sort_by_world_row_and_column():
    far = (1 << 25) - 1
    places = np.array(list(itertools.product([0, 1, MAX_WORLDS - 1], [-far, -1, 0, far], [-far, 0, far])))
    worlds, y, x = places.T
    keys = key_of(worlds, x, y)
    assert (keys[1:] > keys[:-1]).all()
    assert np.array_equal([worlds_of(keys), *places_of(keys)], [worlds, x, y])
