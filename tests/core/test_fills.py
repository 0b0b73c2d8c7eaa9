"""Fills, random fills and moves, which each GPU engine does in its own way."""

from contextlib import closing

import numpy as np
import pytest

import ferment
from ferment.core.simulation.edits import Fill, Move, Paint, Scatter
from ferment.geometry.grid import Box
from ferment.world import simulation_of
from tests.support import GLIDER

WORLDS = {
    "life": ("life", {"size": (157, 93)}),
    "dying": ("life", {"size": (157, 93), "rule": "345/2/7", "topology": "plane"}),
    "strobing": ("life", {"size": (157, 93), "rule": "B017/S1"}),
    "open": ("life", {"size": (157, 93), "rule": "345/2/7", "topology": "open"}),
    "open strobing": ("life", {"size": (157, 93), "rule": "B017/S1", "topology": "open"}),
    "revolution": ("revolution", {"size": (157, 93), "cluster_density": 0.02}),
    "model file": ("forest-fire", {"size": (157, 93)}),
}
REGION = Box(-300, -200, 800, 700)


def everything(simulation):
    box = REGION if simulation.is_open else simulation.grid
    return np.stack([simulation.reader.read(box, name) for name in simulation.model.stored_names])


def stepped(name):
    source, options = WORLDS[name]
    simulation = simulation_of(ferment.load(source, seed=1, **options))
    simulation.step(3)
    return simulation


@pytest.mark.parametrize("name", WORLDS)
def test_the_gpu_fills_as_the_reference_does_and_steps_on_from_there(name):
    with closing(stepped(name)) as gpu, closing(gpu.copy("reference")) as reference:
        large = Box(-131, -135, 397, 401) if gpu.is_open else Box(141, 81, 57, 38)  # whole pages, or the seams
        edits = [
            Fill((Box(3, 5, 31, 17), large), 1),
            Scatter(large.moved(-5, 3), 7, gpu.parameters),
            Move(Box(11, 7, 41, 33), 9, -4, overwrite=False),
            Move(Box(31, 27, 41, 33), -9, 8, overwrite=True),
            Fill((large.grown(-2),), 0),
        ]
        for edit in edits:
            before = everything(gpu)
            for simulation in (gpu, reference):
                simulation.apply(edit)
            assert not np.array_equal(everything(gpu), before), edit
            assert np.array_equal(everything(gpu), everything(reference)), edit
            for simulation in (gpu, reference):
                simulation.step(2)
            assert gpu.stats() == reference.stats(), edit


@pytest.mark.parametrize("name", WORLDS)
def test_a_fill_is_a_painted_block(name):
    with closing(stepped(name)) as filled, closing(filled.copy()) as painted:
        for state, box in enumerate((Box(3, 5, 131, 77), Box(21, 9, 33, 1))):
            filled.apply(Fill((box,), state))
            painted.apply(Paint(box.x, box.y, np.full(box.shape, state, np.uint8), is_pattern=True))
        assert np.array_equal(everything(filled), everything(painted))


def test_a_moved_cell_keeps_its_fields():
    with closing(stepped("revolution")) as simulation:
        box = Box(140, 80, 41, 33)
        energy = simulation.reader.read(box, "energy")
        simulation.apply(Move(box, 50, 1, overwrite=True))
        assert len(np.unique(energy)) > 2 and np.array_equal(simulation.reader.read(box.moved(50, 1), "energy"), energy)
        assert not simulation.reader.read(box).any()


def test_a_random_fill_has_the_density_and_stays_in_its_box():
    with ferment.life(size=(8209, 4099), density=0) as world:
        simulation = simulation_of(world)
        box = Box(5, 3, 8191, 4093)
        simulation.apply(Scatter(box, 1, simulation.parameters.changed({"density": 0.25})))
        assert simulation.extents.live == box
        assert world.stats()["population"] / box.size.area == pytest.approx(0.25, abs=0.001)


def test_an_open_world_refuses_what_it_cannot_hold_and_stays_as_it_was(engine):
    with ferment.life(cells=GLIDER, topology="open", engine=engine) as world:
        simulation = simulation_of(world)
        vast = Box(-(10**9), -(10**9), 2 * 10**9, 2 * 10**9)
        for edit in (Fill((vast,), 1), Scatter(vast, 1, simulation.parameters)):
            with pytest.raises(ferment.FermentError, match=r"memory|too large"):
                simulation.apply(edit)
        assert np.array_equal(world.cells(), GLIDER)
        simulation.apply(Fill((vast,), 0))
        assert world.bounds.empty


def test_a_fill_makes_part_of_a_still_grid_active():
    with ferment.life(cells=[[1, 1], [1, 1]], size=(2049, 2051)) as world:
        world.step(600)
        simulation_of(world).apply(Fill((Box(100, 100, 10, 1),), 1))
        world.step(240)
        alone = ferment.life(cells=np.ones((1, 10), int), topology="open", engine="reference")
        alone.step(240)
        assert world.stats()["population"] == 4 + alone.stats()["population"] != 14
