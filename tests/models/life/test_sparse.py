"""Sparse stepping against the dense reference, which steps every cell of every generation."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ferment
from ferment.core.simulation.simulation import ENGINES
from ferment.geometry.grid import Box, Size
from ferment.gl.device import CARD, SOFTWARE
from ferment.models.life.gpu.engine import LifeGpu
from ferment.models.life.gpu.sparse import active_regions, bounded_store, rects
from tests.models.life.families import FAMILIES, random_rule
from tests.support import GLIDER, edit_file, use_stepper

SEEDS = st.integers(0, 2**32)
LENGTHS = [1, 1, 2, 3, 7, 10, 29, 30, 30, 31, 60, 64]
# Their soups leave ash, so that regions come to rest and are disturbed again.
QUIET = [
    "B3/S23",
    "B36/S23",
    "B3/S2-i34q",
    "AntiLife",
    "B01346/S023",
    "B0136/S0123",
    "23/3/4",
    "R2,C0,M1,S6..9,B7..8,NM",
]
BLOCK = np.ones((2, 2), np.uint8)


def paint_near(corner, random, *worlds, inside=None):
    """A few random cells, some of them dead, on or beside a place."""
    height, width = random.integers(1, 14, 2)
    x, y = corner[0] - random.integers(width + 2), corner[1] - random.integers(height + 2)
    if inside:
        x, y = np.clip((x, y), 0, (inside.width - width, inside.height - height))
    simulation = worlds[0]._simulation
    cells = (random.random((height, width)) < 0.45) * random.choice([1, 1, simulation.states - 1], (height, width))
    mask = random.random((height, width)) < 0.8 if random.random() < 0.5 else None
    for world in worlds:
        world.paint(x, y, simulation.as_pattern(cells.astype(np.uint8)), mask)


def step_beside_dense(world, generations):
    """The dense plane is large enough that nothing can reach its edge."""
    box = world.bounds.grown(generations * world._simulation.parameters.parsed_rule.range + 1)
    dense = ferment.life(world.parameters["rule"], size=box.size, topology="plane", engine="reference")
    dense._simulation._engine.generation = world.generation  # which decides the background
    dense.paint(0, 0, world.cells(box))
    for each in (world, dense):
        each.step(generations)
    assert box.holds(world.bounds)
    assert np.array_equal(world.cells(box), dense.cells())


def play(rules, seed, lengths, engine="gpu", turns=9):
    random = np.random.default_rng(seed)
    world = ferment.life(str(random.choice(rules)), cells=[[0]], topology="open", engine=engine)
    middle = random.choice([0, 128, -(2**40)], 2)
    world.paint(0, 0, world._simulation.as_pattern(np.zeros((1, 1), np.uint8)))  # empty, under B0 too
    for turn in range(turns):
        if turn < 2 or random.random() < 0.4:
            paint_near(middle + 128 * random.integers(-1, 1, 2), random, world)
        if random.random() < 0.2:
            world.set(rule=str(random.choice(rules)))
        if random.random() < 0.15:
            world._simulation.save_state().restore(world._simulation)
        length = int(random.choice(lengths))
        for _ in range(random.integers(1, 4)):  # only a length that is repeated lets anything be skipped
            if not world.bounds.empty:
                step_beside_dense(world, length)
    twin = world._simulation.copy("reference")
    assert (world.bounds, world.stats()) == (twin.bounds, twin.stats())
    if not world.bounds.empty and not twin.background:
        dense = ferment.life(world.parameters["rule"], cells=world.cells(), engine="reference").stats()
        assert all(world.stats()[name] == dense[name] for name in ("population", "density", "entropy"))


@settings(max_examples=8)
@given(SEEDS)
def test_pages_equal_the_dense_reference_through_steps_edits_and_rules(seed):
    play(QUIET[:3] + QUIET[6:7], seed, LENGTHS)


@settings(max_examples=8)
@given(SEEDS)
def test_the_same_as_empty_space_turns_on_and_off(seed):
    play(QUIET, seed, LENGTHS[:-3], turns=6)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_same_for_random_rules(family, engine):
    for seed in range(2):
        random = np.random.default_rng(seed)
        rules = [random_rule(family, random) for _ in range(2)]
        play(rules, seed, [1, 2, 3] if family in FAMILIES[5:] else [1, 2, 5, 31], engine, turns=3)


@pytest.mark.parametrize("reach", [31, 61, 100])
def test_a_range_that_spans_pages(reach, engine):
    rule = f"R{reach},C0,M1,S1..{reach},B{reach // 3}..{reach // 2},NC"
    world = ferment.life(rule, size=(23, 11), seed=reach, topology="open", engine=engine)
    for generations in (1, 2):
        step_beside_dense(world, generations)
    assert world.bounds.width > 2 * reach


def test_in_many_short_draws_and_with_the_long_rounds_of_a_card(on_device, rounds):
    on_device(draw_texels=300, round_overhead=CARD.round_overhead)
    world = ferment.life(size=(141, 37), seed=1, topology="open")
    step_beside_dense(world, 301)
    assert [job.request.length for job in rounds] == [30, 30, 120, 120, 1]


@pytest.mark.parametrize("topology", ["torus", "plane"])
def test_a_grid_that_turns_between_sparse_and_dense_equals_the_reference(topology, rounds, on_device):
    on_device(sparse_from=0, sparse_share=4)

    @settings(max_examples=7)
    @given(SEEDS, st.sampled_from([Size(301, 267), Size(256, 384), Size(130, 401), Size(45, 37)]))
    def check(seed, size):
        random = np.random.default_rng(seed)
        rules = [*QUIET, "R17,C3,M1,S20..600,B60..90,NN"]
        options = {"rule": str(random.choice(rules)), "size": size, "topology": topology, "seed": 1}
        worlds = [ferment.life(cells=[[0]], engine=engine, **options) for engine in ("gpu", "reference")]
        for turn in range(8):
            if turn < 2 or random.random() < 0.5:
                corner = [random.choice([0, 128, side]) for side in size]
                paint_near(corner, random, *worlds, inside=size if topology == "plane" else None)
            rule = str(random.choice(rules)) if random.random() < 0.15 else None
            length = int(random.choice(LENGTHS[:3] if "R17" in (rule or worlds[0].parameters["rule"]) else LENGTHS))
            for world in worlds:
                if rule:
                    world.set(rule=rule)
                for _ in range(2):
                    world.step(length)
            assert np.array_equal(worlds[0].cells(), worlds[1].cells())

    check()
    assert len(rounds) > 40
    assert any(job.walls for job in rounds) == (topology == "plane")


def test_a_wall_in_one_region_does_not_reach_into_the_next(monkeypatch, rounds):
    """Under this rule any fault spreads one cell a generation."""
    monkeypatch.setattr(bounded_store, "merged", lambda regions, halo: regions)
    soup = np.random.default_rng(1).integers(0, 2, (403, 610))
    worlds = [ferment.life("B1357/S1357", cells=soup, topology="plane", engine=each) for each in ENGINES]
    use_stepper(worlds[0], sparse=True)
    for world in worlds:
        world.step(16)
    assert len(rounds[0].packing.regions) == 20
    assert np.array_equal(worlds[0].cells(), worlds[1].cells())


def test_a_cell_that_rests_on_even_generations_only_is_not_skipped():
    world = ferment.life("B018/S7", cells=[[1]], topology="open")
    sizes = []
    for _ in range(2):
        step_beside_dense(world, 1)
        sizes.append(world.bounds.width)
    assert sizes == [1, 3]


def test_a_new_rule_steps_what_was_at_rest():
    world = ferment.life(cells=BLOCK, topology="open")
    world.step(60)
    world.set(rule="B2/S")
    step_beside_dense(world, 30)
    assert world.bounds.width > 30


def ash():
    cells = np.zeros((300, 700), np.uint8)
    cells[::25, ::25] = cells[::25, 1::25] = cells[::25, 2::25] = 1
    return np.pad(cells, 20)


@pytest.mark.parametrize("options", [{"topology": "open"}, {"size": (2051, 2049)}, {"size": 2049, "topology": "plane"}])
def test_blinkers_are_skipped_and_only_a_glider_is_stepped(options, rounds, on_device):
    on_device(sparse_from=SOFTWARE.sparse_from, round_overhead=SOFTWARE.round_overhead)
    world = ferment.life(cells=ash(), **options)
    world.step(30)
    rounds.clear()
    for _ in range(9):
        world.step(30)
    assert not rounds
    before = world.cells((0, 0, 2000, 2000))
    world.paint(1700, 1700, GLIDER)
    for _ in range(16):
        world.step(30)
    assert rounds and all(len(job.packing.regions) <= 2 and job.packing.regions.min() > 1500 for job in rounds)
    before[1820:1823, 1820:1823] = GLIDER
    assert np.array_equal(world.cells((0, 0, 2000, 2000)), before)


def test_calls_of_an_awkward_length_do_not_step_everything_each_time(rounds):
    world = ferment.life(cells=ash(), topology="open")
    for _ in range(2):
        world.step(100)
    rounds.clear()
    for _ in range(5):
        world.step(100)
    assert not rounds


def run_flat_out(world, generations):
    """As the window does, with no short round at the end."""
    goal = world.generation + generations
    while world.generation < goal:
        world._simulation.advance(10**6)
        world._simulation.throttle()


@pytest.mark.parametrize("overhead", [SOFTWARE.round_overhead, CARD.round_overhead])
def test_a_busy_grid_stays_dense_and_is_sparse_for_good_once_it_has_settled(overhead, rounds, monkeypatch, on_device):
    on_device(sparse_from=SOFTWARE.sparse_from, round_overhead=overhead)
    world = ferment.life(size=(2051, 2049), seed=1)
    world.step(200)
    assert not rounds
    world.paint(0, 0, np.tile(np.pad(BLOCK, ((0, 39), (0, 39))), (49, 50)))
    world.paint(0, 2009, np.zeros((40, 2051), np.uint8))
    world.paint(2050, 0, np.zeros((2049, 1), np.uint8))
    run_flat_out(world, 640)
    world.paint(0, 2020, GLIDER)
    monkeypatch.setattr(LifeGpu, "_step_whole", lambda *_, **__: pytest.fail("the whole grid was stepped"))
    run_flat_out(world, 400)
    assert len(rounds) >= 4 and all(rects.areas(job.packing.regions).sum() < 600**2 for job in rounds[-3:])


def test_empty_pages_are_freed_and_their_texture_shrinks():
    world = ferment.life(size=1500, seed=1, topology="open")
    simulation = world._simulation
    large = simulation.reader.state_bytes
    world.set(rule="B/S")
    world.step()
    world.set(rule="Life")
    world.paint(0, 0, GLIDER)
    world.step(3000)
    assert simulation.boxes == [Box(750, 750, 3, 3)]
    assert simulation.reader.state_bytes < large / 8


def test_a_round_may_be_dropped_after_any_pass():
    world = ferment.life("345/2/4", size=(150, 37), seed=1, topology="open")
    simulation = world._simulation
    for passes in range(1, 5):
        for _ in range(passes):
            simulation.advance(30)
        assert simulation.mid_step
        simulation.drop_step()
        step_beside_dense(world, 3)


def test_an_edited_shader_steps_what_was_at_rest(shader_copies):
    world = ferment.life(cells=BLOCK, topology="open", shaders=shader_copies)
    world.step(60)
    edit_file(shader_copies / "life/step.frag", "return next;", "return uvec4(0u);")
    assert world._simulation.shaders.reload()
    world.step(30)
    assert world.bounds.empty


@given(st.lists(st.tuples(st.integers(1, 40), st.integers(1, 90), st.booleans()), min_size=1, max_size=120))
def test_regions_never_overlap_in_the_staging_atlas(shapes):
    cells = rects.from_boxes(Box(0, 0, 16 * width, 8 * height) for width, height, _ in shapes)
    isolated = np.array([alone for *_, alone in shapes])
    layout = active_regions.pack_regions(cells, 32, isolated)
    placed = rects.moved(cells, layout.shifts) // [16, 8, 16, 8]
    own, halos = np.zeros((2, layout.size.height, layout.size.width), int)
    for (left, top, right, bottom), alone in zip(placed, isolated, strict=True):
        assert min(left - 2, top - 4, layout.size.width - right - 2, layout.size.height - bottom - 4) >= 0
        if alone:
            own[top:bottom, left:right] += 1
            halos[top - 4 : bottom + 4, left - 2 : right + 2] = 1
        else:
            own[top - 4 : bottom + 4, left - 2 : right + 2] += 2 << 8
    assert np.isin(own, [0, 1, 2 << 8]).all() and not (halos & (own > 1)).any()
