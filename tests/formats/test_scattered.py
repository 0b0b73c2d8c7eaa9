"""Macrocell files, and other patterns that lie scattered, which an open world takes a batch of pages at a time."""

import numpy as np
import pytest

import ferment
from ferment.formats.patterns.macrocell.quadtree import Quadtree
from ferment.gl.target import Target
from ferment.models.life.gpu.open_world import page_store
from tests.support import cli, from_text, whole_state

SIZE = (1101, 703)


def scattered(states, seed=1):
    """Small soups, some of them equal, with cells on the very edges of pages."""
    rng = np.random.default_rng(seed)
    cells = np.zeros(SIZE[::-1], np.uint8)
    soups = rng.integers(0, states, (3, 9, 9))
    for number in range(40):
        x, y = rng.integers(0, [9, 6]) * 128 + (rng.integers(0, 50, 2) if number % 2 else 0)
        cells[y : y + 9, x : x + 9] = soups[number % 3]
    cells[0, 0] = cells[-1, -1] = cells[127, 255] = cells[128, 256] = 1
    return cells


def doubling(top, lines=(".*$..*$***$",), first=4, children="{0} {0} {0} {0}"):
    """A macrocell file in which each node is made of the one before."""
    nodes = [f"{level} {children.format(len(lines) + level - first)}" for level in range(first, top + 1)]
    return "\n".join(["[M2]", *lines, *nodes, ""])


@pytest.mark.parametrize("suffix", ["mc", "rle", "ferment"])
@pytest.mark.parametrize(("rule", "states"), [("B3/S23", 2), ("345/2/7", 7), ("B017/S1", 2), ("LifeHistory", 7)])
def test_they_load_as_if_painted(rule, states, suffix, engine, tmp_path):
    painted = ferment.life(rule, cells=[[0]], topology="open", engine="reference", seed=1)
    painted.paint(-389, -130, scattered(states), field="history" if "History" in rule else None)
    painted.save(tmp_path / f"a.{suffix}")
    loaded = ferment.load(tmp_path / f"a.{suffix}", engine=engine, seed=1)
    for _ in range(2):
        assert whole_state(loaded) == whole_state(painted)
        loaded.step(3)
        painted.step(3)


@pytest.mark.parametrize("suffix", ["mc", "rle"])
@pytest.mark.parametrize("topology", ["open", "tube-x", "plane"])
def test_pieces_at_any_offset_keep_the_cells_that_they_overlap(topology, suffix, engine, tmp_path):
    cells = scattered(2)
    ferment.life(cells=cells, topology="open", engine="reference").save(tmp_path / f"a.{suffix}")
    expected = np.zeros((900, 1300), np.uint8)
    pieces = []
    for x, y in [(0, 0), (67, 131), (3, 1)]:
        expected[y : y + SIZE[1], x : x + SIZE[0]] |= cells
        pieces.append(f"- {{file: a.{suffix}, at: [{x}, {y}]}}")
    world = from_text(tmp_path, "\n".join([f"size: 1300x900\ntopology: {topology}\ncells:", *pieces]), engine=engine)
    assert np.array_equal(world.cells((0, 0, 1300, 900)), expected)
    assert world.stats()["population"] == expected.sum()


def test_thousands_of_pages_take_few_uploads(tmp_path, monkeypatch):
    writes = []
    write = Target.write
    monkeypatch.setattr(Target, "write", lambda *arguments: writes.append(write(*arguments)))
    lines = [".*$..*$***$", *(f"{level} {level - 3} 0 0 0" for level in range(4, 10))]
    world = from_text(tmp_path, doubling(21, lines, first=10, children="{0} 0 0 {0}"))
    assert len(writes) < 4096 / 50
    side = (1 << 21) - 509
    assert (world.bounds, world.stats()["population"]) == ((-(1 << 20), 1 - (1 << 20), side, side), 5 * 4096)


def test_too_many_pages_are_refused_before_any_is_drawn_or_allocated(tmp_path, monkeypatch):
    monkeypatch.setattr(page_store, "max_slots", lambda: 200)  # the estimate from the tree alone is 128
    monkeypatch.setattr(page_store.PageStore, "_move_to", None)
    monkeypatch.setattr(Quadtree, "_expanded", None)
    with pytest.raises(ferment.FermentError, match="pattern.rle: a pattern in 256 pages .* holds 199"):
        from_text(tmp_path, doubling(11))
    monkeypatch.setattr(Quadtree, "paged", None)
    with pytest.raises(ferment.FermentError, match="a pattern in 36,893,488,147,419,103,232 pages"):
        from_text(tmp_path, doubling(40))


def test_info_measures_what_cannot_run_and_gives_runs_verdict(tmp_path):
    (tmp_path / "a.mc").write_text(doubling(100))
    described, refused = cli("info", tmp_path / "a.mc"), cli("run", tmp_path / "a.mc", "--steps", 0)
    assert str(5 * 4**97) in described.out
    assert (described.status, described.err) == (refused.status, refused.err)
    assert "coordinates end" in refused.err


def test_a_small_pattern_in_a_very_deep_tree(engine, tmp_path):
    lines = [".*$..*$***$", *(f"{level} {level - 3} 0 0 0" for level in range(4, 11)), "11 8 0 0 8"]
    lines += [f"{level} {level - 3} 0 0 0" for level in range(12, 128)]
    world = from_text(tmp_path, "\n".join(["[M2]", *lines, f"128 0 0 0 {len(lines)}"]), engine=engine)
    assert (world.bounds, world.stats()["population"]) == ((0, 1, 1027, 1027), 10)


def test_a_rule_that_cannot_run_is_refused_before_the_nodes_are_read(tmp_path):
    with pytest.raises(ferment.FermentError, match="line 2: .*von Neumann"):
        from_text(tmp_path, "[M2]\n#R JvN29\nno node")
