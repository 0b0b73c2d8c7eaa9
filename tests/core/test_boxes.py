"""Files, verify and drawing walk only the boxes that an engine says may hold anything."""

import numpy as np
import pytest

import ferment
from ferment.core.grid import Box
from ferment.formats.snapshot import read_source
from ferment.models.life.gpu import LifeGpu
from ferment.models.life.reference import LifeReference
from tests.support import GLIDER, edit_file, whole_state

ISLANDS = [Box(300, 2, 17, 21), Box(5, 9, 20, 19), Box(150, 190, 31, 11)]  # two share rows, and they are in no order


def archipelago():
    world = ferment.life(cells=np.zeros((201, 333)), topology="plane", seed=1)
    for island in ISLANDS:
        world.paint(island.x + 4, island.y + 3, GLIDER)
    return world


@pytest.fixture
def reads(monkeypatch):
    """Makes both engines of Life report the islands. The list gets each box that they are then asked for."""
    asked = []

    def noting(real):
        def method(engine, box, *more, **named):
            asked.append(box)
            return real(engine, box, *more, **named)

        return method

    for engine in (LifeGpu, LifeReference):
        monkeypatch.setattr(engine, "boxes", ISLANDS)
        monkeypatch.setattr(engine, "read", noting(engine.read))
        monkeypatch.setattr(engine, "peek", noting(engine.peek))
    return asked


def stay_on_the_islands(boxes):
    return boxes and all(any(island.holds(box) for island in ISLANDS) for box in boxes)


@pytest.mark.parametrize("name", ["a.ferment", "a.rle", "a.cells"])
def test_files(name, reads, monkeypatch, tmp_path):
    world = archipelago()
    reads.clear()
    world.save(tmp_path / name)
    assert name == "a.cells" or stay_on_the_islands(reads)  # plaintext spells out every place
    monkeypatch.undo()
    assert whole_state(ferment.load(tmp_path / name, seed=1)) == whole_state(world)


def test_a_snapshot_leaves_out_a_box_that_is_blank(reads, tmp_path):
    world = archipelago()
    world.paint(*ISLANDS[1][:2], np.zeros(ISLANDS[1].shape))
    world.save(tmp_path / "a.ferment")
    assert [box for box, _ in read_source(tmp_path / "a.ferment").blocks()] == [ISLANDS[0], ISLANDS[2]]


def test_verify(reads, shader_copies):
    world = archipelago()
    reads.clear()
    assert ferment.verify(world, 4) is None
    assert stay_on_the_islands(reads)
    edit_file(shader_copies / "life/step.frag", "return next;", "return alive;")
    frozen = ferment.life(cells=world.cells(), topology="plane", shaders=shader_copies)
    found = ferment.verify(frozen, 4)
    assert ISLANDS[0].holds(Box(found.x, found.y, 1, 1))


@pytest.mark.parametrize("size", [(666, 402), (80, 50)])
def test_drawing(size, monkeypatch):
    world = archipelago()
    expected = world.image(size).tobytes()
    world.paint(100, 100, np.ones((9, 9)))  # it shows only if more than the islands is drawn
    assert world.image(size).tobytes() != expected
    monkeypatch.setattr(LifeGpu, "boxes", ISLANDS)
    assert world.image(size).tobytes() == expected
