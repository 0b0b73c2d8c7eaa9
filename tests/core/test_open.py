"""The open topology."""

import json
import signal

import numpy as np
import pytest

import ferment
from ferment.core.simulation.edits import Resize
from ferment.core.simulation.simulation import ENGINES
from ferment.geometry.grid import Size
from ferment.geometry.size_limits import MAX_COORDINATE
from ferment.geometry.topology import Topology
from ferment.models.life.gpu.open_world import page_store
from ferment.models.life.gpu.sparse import staging
from ferment.models.life.reference import open_world
from ferment.util.errors import OutOfRoom
from tests.support import GLIDER, cli, from_text, whole_state


def test_coordinates_never_move(engine):
    world = ferment.life(cells=GLIDER[::-1, ::-1], topology="open", engine=engine)
    world.step(1000)
    assert world.bounds == (-250, -250, 3, 3)
    assert world._simulation.boxes == [world.bounds]
    assert np.array_equal(world.cells(region=(-251, -251, 5, 5)), np.pad(GLIDER[::-1, ::-1], 1))
    assert not world.cells(region=(10**9, 0, 2, 2)).any()
    world.paint(300, -400, [[1, 1], [1, 1]])
    world.paint(10**9, 0, [[0]])
    assert world.bounds == (-250, -400, 552, 153)
    assert world.stats()["density"] == 9 / (552 * 153)


def test_a_pattern_that_grows_at_the_speed_of_light(engine):
    options = {"rule": "R3,C0,M1,S1..49,B1..49,NM", "engine": engine}
    world = ferment.life(cells=[[1]], topology="open", **options)
    world.step(50)
    assert (world.bounds, world.stats()["density"]) == ((-150, -150, 301, 301), 1)


def test_an_empty_world(engine):
    world = ferment.load("diehard", engine=engine)
    world.step(140)
    assert (world.bounds, world.cells().shape, world.stats()["density"]) == ((0, 0, 0, 0), (0, 0), 0)
    assert world.image((9, 9)).size == (9, 9)


def test_the_limit_stops_the_run_and_keeps_the_world(engine, tmp_path):
    world = ferment.life("B1/S012345678", cells=[[1]], topology="open", max_size=100, engine=engine)
    with pytest.raises(ferment.FermentError, match="stopped at generation 49.*99x99.*limit of 100"):
        world.step(500)
    with pytest.raises(ferment.FermentError, match="limit is 100"):
        world.paint(500, 0, [[1]])
    assert (world.generation, world.bounds) == (49, (-49, -49, 99, 99))

    result = cli("run", "gosper-gun", "--steps", 900, "--max-size", 60, "--out", tmp_path / "kept.rle", "--json")
    assert (result.status, "--max-size" in result.err) == (1, True)
    assert ferment.load(tmp_path / "kept.rle").generation == json.loads(result.out)["generation"] > 100


def test_empty_space_changes_state_outside_the_pattern_only(engine):
    world = ferment.life(cells=GLIDER, topology="open", engine=engine)
    world.step(4)
    world.set(rule="AntiLife")
    assert np.array_equal(world.cells(region=(-1, -1, 7, 7)), np.pad(GLIDER, 2, constant_values=1))
    assert (world.bounds, world.stats()["population"]) == ((1, 1, 3, 2), 4)  # the dead cells, as in Golly
    with pytest.raises(ferment.FermentError, match="open grid"):
        world.set(rule="R2,C3,M0,S1..2,B0..3,NM")


def test_leaving_and_entering_the_open_topology(engine):
    world = ferment.life(cells=GLIDER, topology="open", engine=engine)
    world.step(400)
    world._simulation.apply(Resize(Size(7, 5), Topology.TORUS))
    assert np.array_equal(world.cells(), np.pad(GLIDER, ((1, 1), (2, 2))))
    world._simulation.apply(Resize(Size(7, 5), Topology.OPEN))
    world.step(40)
    assert world.bounds == (12, 11, 3, 3)


def test_a_glider_painted_at_a_pages_edge_gets_room(engine):
    world = ferment.life(cells=np.ones((2, 2)), topology="open", engine=engine)
    world.step()
    world.paint(125, 125, GLIDER)
    world.step(12)
    assert np.array_equal(world.cells((128, 128, 3, 3)), GLIDER)


def test_at_the_end_of_memory_the_run_stops_and_keeps_the_world(engine, monkeypatch, tmp_path):
    def require_memory(needed, what, way_out):
        if needed > 150_000:
            raise OutOfRoom(f"{what} needs more memory. {way_out}")

    world = ferment.life("B1/S012345678", cells=[[1]], topology="open", engine=engine)
    with monkeypatch.context() as scarce:
        for module in (page_store, open_world):
            scarce.setattr(module, "require_memory", require_memory)
        with pytest.raises(ferment.FermentError, match=r"stopped at generation \d+, world kept: .* needs more memory"):
            world.step(5000)
        world.save(tmp_path / "kept.rle")
    stopped = world.generation
    assert world.bounds == (-stopped, -stopped, 2 * stopped + 1, 2 * stopped + 1) and stopped > 100
    unhindered = ferment.life("B1/S012345678", cells=[[1]], topology="open")
    unhindered.step(stopped)
    assert np.array_equal(ferment.load(tmp_path / "kept.rle").cells(), unhindered.cells())
    world.step(1)
    assert world.bounds.x == -stopped - 1


def test_ctrl_c_never_tears_a_round(monkeypatch, request):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    real = staging.move

    def interrupted(*arguments, **keywords):
        if arguments[3] is world._simulation._engine._store.bit_planes[0]:  # the cells are being written back
            signal.raise_signal(signal.SIGINT)
        return real(*arguments, **keywords)

    world, reference = (ferment.life("345/2/4", size=21, seed=1, topology="open", engine=e) for e in ENGINES)
    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(staging, "move", interrupted)
        world.step(100)
    reference.step(world.generation)
    assert 0 < world.generation < 100 and whole_state(world) == whole_state(reference)


def test_ctrl_c_while_pages_are_freed_loses_no_other_page(monkeypatch):
    real = page_store.PageStore.measured

    def interrupted(*arguments):
        real(*arguments)
        raise KeyboardInterrupt

    world = ferment.life(cells=GLIDER, topology="open")
    for state in (1, 0):
        world.paint(500, 500, [[state]])
    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(page_store.PageStore, "measured", interrupted)
        world.stats()
    assert np.array_equal(world.cells(), GLIDER)


@pytest.mark.parametrize("x", [10**12, 2**48, -(2**48)])
def test_far_from_the_origin(x, engine, tmp_path):
    world = from_text(tmp_path, f"#CXRLE Pos={x},{x}\nx = 3, y = 3\nbo$2bo$3o!", engine=engine)
    world.step(400)
    world.save(tmp_path / "later.rle")
    later = ferment.load(tmp_path / "later.rle", engine=engine)
    assert (later.bounds, later.cells().tolist()) == ((x + 100, x + 100, 3, 3), GLIDER.tolist())
    near = ferment.life(cells=GLIDER, topology="open")
    assert np.array_equal(*(np.asarray(each.image(64))[..., 1] > 170 for each in (later, near)))


@pytest.mark.parametrize(
    ("start", "cause"),
    [(f"Pos={MAX_COORDINATE - 8},0", "coordinates end"), (f"Gen={2**63 - 10}", "the last that a file")],
)
def test_a_run_stops_before_it_passes_what_a_file_can_hold(start, cause, tmp_path):
    world = from_text(tmp_path, f"#CXRLE {start}\nx = 3, y = 3\nbo$2bo$3o!")
    with pytest.raises(ferment.FermentError, match=cause):
        world.step(100)
    for name in ("kept.rle", "kept.ferment"):
        world.save(tmp_path / name)
        kept = ferment.load(tmp_path / name)
        assert (kept.bounds, kept.generation) == (world.bounds, world.generation)
