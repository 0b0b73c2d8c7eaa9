"""Plans that are kept for later rounds, regions that are cut down or merged, and the choice of a round's length."""

import numpy as np
import pytest

import ferment
from ferment.core.simulation.simulation import ENGINES
from ferment.gl.commands.queue import QUEUE
from ferment.gl.device import SOFTWARE
from ferment.models.life.gpu.sparse import rects
from ferment.models.life.gpu.sparse.merging import merged
from ferment.models.life.gpu.sparse.speed_limit import has_half_speed_limit, reached_at_half_speed
from tests.support import GLIDER, edit_file, use_stepper, whole_state

AT_LIGHT_SPEED = "B12/S01"  # one cell spreads as fast as a change can, in every direction
GRIDS = ["open", "torus", "plane", "tube-x", "strip-y"]


@pytest.fixture(autouse=True)
def _small_grids_are_sparse(on_device):
    on_device(sparse_from=0, sparse_share=4, round_overhead=SOFTWARE.round_overhead)


class Twins:
    """A world on the GPU and one on the reference engine."""

    def __init__(self, rule, topology="open", size=(301, 267), cells=((0,),)):
        options = {"cells": np.array(cells, np.uint8), "seed": 1, "topology": topology} | (
            {} if topology == "open" else {"size": size}
        )
        self.worlds = [ferment.life(rule, engine=engine, **options) for engine in ENGINES]
        self.gpu = self.worlds[0]

    def paint(self, x, y, cells):
        for world in self.worlds:
            world.paint(x, y, world._simulation.as_pattern(np.array(cells, np.uint8)))

    def step(self, length, times=1):
        for world in self.worlds:
            for _ in range(times):
                world.step(length)

    def check(self):
        assert whole_state(self.worlds[0]) == whole_state(self.worlds[1])


def plans_in(rounds):
    return len({id(job.packing) for job in rounds})


@pytest.mark.parametrize("topology", ["open", "torus"])
def test_single_steps_share_their_plans_and_seldom_wait(topology, rounds, monkeypatch):
    twins = Twins("Life", topology)
    twins.paint(100, 100, GLIDER)
    twins.step(1, 4)
    rounds.clear()
    waits = []
    real = QUEUE.finish
    with monkeypatch.context() as counted:
        counted.setattr(QUEUE, "finish", lambda: waits.append(real()))
        counted.setattr(QUEUE, "keep_up", lambda: None)  # or it would bring the answers in passing
        twins.step(1, 64)
    assert len(rounds) == 64 and plans_in(rounds) <= 4 and len(waits) <= 10
    twins.check()


@pytest.mark.parametrize("topology", GRIDS)
def test_no_change_outruns_a_kept_plan(topology, rounds):
    for length, corner in [(1, (17, 241)), (3, (283, 20))]:  # the first leaves no room to spare in its tiles
        twins = Twins(AT_LIGHT_SPEED, topology)
        twins.paint(*corner, [[1]])
        twins.step(length, 39 // length)
        twins.check()
    assert plans_in(rounds) < len(rounds) / 2


def test_nor_does_one_that_starts_within_a_plan_that_was_made_for_another():
    for y in range(100, 112, 4):
        twins = Twins("B2/S")
        twins.paint(104, 96, [[1, 0], [0, 1]])  # it blinks
        twins.step(1, 2)
        twins.paint(110, y, [[1, 0, 0, 1], [0, 1, 1, 0]])  # it flies down at the speed of light
        twins.step(1, 30)
        twins.check()


@pytest.mark.parametrize(
    ("topology", "rule"), list(zip(GRIDS * 2, ["Life", "B01346/S023", "345/2/4"] * 3, strict=False))
)
def test_kept_plans_through_all_that_can_come_between_two_rounds(topology, rule, rounds):
    random = np.random.default_rng(GRIDS.index(topology))
    twins = Twins(rule, topology)
    simulation = twins.gpu._simulation
    for turn in range(12):
        if turn % 3 == 0:
            twins.paint(*random.integers(60, 200, 2), random.random((7, 9)) < 0.5)
        elif turn == 4:
            assert simulation.boxes  # which frees the empty pages
        elif turn == 5:
            simulation.advance(2)
            simulation.drop_step()
            twins.worlds[1].step(simulation.generation - twins.worlds[1].generation)
        elif turn == 7:
            use_stepper(twins.gpu, sparse=False)
            twins.step(24)
            use_stepper(twins.gpu)
        elif turn == 10:
            for world in twins.worlds:
                world.set(rule=AT_LIGHT_SPEED)
        twins.step(1 if turn < 3 else 2, 3)
    twins.check()
    assert plans_in(rounds) < len(rounds) * 0.7


def test_a_kept_plan_does_not_use_the_slots_of_pages_that_were_freed():
    twins = Twins("Life")
    twins.paint(120, 120, GLIDER)
    twins.step(1, 4)
    assert len(twins.gpu._simulation.boxes) == 1
    twins.step(1, 40)
    twins.check()


def test_a_kept_plan_finds_what_comes_into_a_page_that_had_no_slot():
    twins = Twins(AT_LIGHT_SPEED)
    twins.paint(125, 60, [[1]])
    twins.step(1, 12)
    twins.check()


def test_single_steps_as_empty_space_turns_on_and_off(rounds):
    twins = Twins("B01346/S023", cells=GLIDER)
    twins.step(1, 9)
    twins.check()
    assert plans_in(rounds) <= 3


def test_one_plan_serves_gliders_at_both_edges_of_a_strip(rounds):
    twins = Twins("Life", "strip-y")
    for corner in (3, 0), (290, 400):
        twins.paint(*corner, GLIDER)
    twins.step(1, 24)
    twins.check()
    assert plans_in(rounds) <= 6


def test_pages_may_be_freed_in_the_middle_of_a_round(on_device):
    on_device(draw_texels=32)
    twins = Twins("Life")
    twins.paint(124, 124, GLIDER)
    twins.step(1, 4)
    simulation = twins.gpu._simulation
    for _ in range(3):
        simulation.advance(1)
        assert simulation.mid_step and simulation.boxes
        while simulation.mid_step:
            simulation.advance(1)
        twins.worlds[1].step(1)
    twins.step(1, 12)
    twins.check()


def test_a_saved_state_has_the_pages_that_were_empty_when_last_measured():
    for steps in (23, 27):
        twins = Twins("Life")
        twins.paint(60, 120, GLIDER)
        twins.step(1, steps)
        twins.gpu._simulation.save_state().restore(twins.gpu._simulation)
        twins.check()


def test_a_longer_round_does_not_make_do_with_the_halo_of_a_shorter():
    """Stripes are at rest, and break up at the speed of light from wherever they are cut."""
    twins = Twins("Life", "torus", (301, 266))
    twins.paint(0, 0, np.tile([[1], [0]], (133, 301)))
    twins.step(1, 40)
    twins.paint(150, 130, [[0]])
    twins.step(1)
    twins.step(14)
    twins.check()


def test_a_new_rule_ends_a_kept_plan():
    cells = np.pad(GLIDER, (290, 0))
    cells[:2, :2] = 1
    twins = Twins("Life", cells=cells)
    twins.gpu._simulation.save_state().restore(twins.gpu._simulation)  # so that no edit has been counted
    twins.step(1, 110)  # by when the first plan, which covers the block too, has been replaced
    for world in twins.worlds:
        world.set(rule="B2/S")
    twins.step(1, 2)
    twins.check()


def test_an_edited_shader_ends_a_kept_plan(shader_copies):
    world = ferment.life(cells=np.ones((2, 2), np.uint8), topology="open", shaders=shader_copies)
    world.paint(300, 300, GLIDER)
    for _ in range(40):
        world.step(1)
    edit_file(shader_copies / "life/step.frag", "return next;", "return uvec4(0u);")
    assert world._simulation.shaders.reload()
    world.step(1)
    assert world.bounds.empty


@pytest.mark.parametrize("rule", ["Life", "B345678/S0123678", "B3/S4", "B3/S5"])
def test_a_rule_has_the_speed_limit_unless_a_diagonal_edge_can_advance_twice_running(rule):
    advances = []
    for corner in (0, 1):
        world = ferment.life(rule, cells=[[corner, 1, 1], [1, 1, 0], [1, 0, 0]], topology="open", engine="reference")
        world.step(2)
        advances.append(world.cells((2, 2, 1, 1)).item())
    assert has_half_speed_limit(world._simulation.parameters.parsed_rule) != any(advances)


def test_a_spaceship_at_the_speed_limit_stays_within_it():
    ship = [[0, 1, 1, 1, 1], [1, 0, 0, 0, 1], [0, 0, 0, 0, 1], [1, 0, 0, 1, 0]]
    world = ferment.life(cells=ship, topology="open", engine="reference")
    start = rects.from_boxes([world.bounds])
    world.step(40)
    assert world.bounds.right == reached_at_half_speed(start, 40)[0, 2] - 1


@pytest.mark.parametrize("rule", ["Life", "B23/S"])
def test_no_lone_pattern_outruns_its_region(rule, rounds, on_device):
    """A line spreads sideways at the speed of light until it has worn down."""
    on_device(round_overhead=1)  # so that no plan has a margin
    twins = Twins(rule)
    random = np.random.default_rng(1)
    for number, shape in enumerate([(1, 9), (33, 1), (1, 61), (2, 17), (5, 5), (6, 7), (7, 5), (9, 3)]):
        twins.paint(301 * number, 3 * number, np.ones(shape) if 1 in shape else random.random(shape) < 0.6)
    twins.step(29, 2)
    twins.check()


def test_a_glider_takes_less_room_than_a_change_could(rounds, on_device):
    on_device(round_overhead=1)
    ferment.life(cells=GLIDER, topology="open").step(30)
    assert rects.sizes(rounds[0].packing.regions).max() <= 48


def test_an_edited_shader_is_not_held_to_the_speed_limit_of_its_rule(shader_copies, on_device):
    on_device(round_overhead=1)
    edit_file(shader_copies / "life/step.frag", "return next;", "return next | above;")
    world = ferment.life(cells=[[1]], topology="open", shaders=shader_copies)
    world.step(30)
    assert world.bounds.bottom == 31


def test_a_young_soup_is_one_region_without_the_gliders_that_have_left_it():
    soup = rects.cut_at_pages(np.array([[-700, -300, 1500, 1100]])).rects
    gliders = np.array([[3000, 3000, 3003, 3003], [-(2**50), 2**50, 3 - 2**50, 2**50 + 3]])
    regions = merged(rects.grown(np.concatenate([soup, gliders]), 30), 30)
    assert sorted(regions.tolist()) == sorted([[-730, -330, 1530, 1130], *rects.grown(gliders, 30).tolist()])


def test_a_field_of_gliders_is_not_taken_for_a_soup():
    corners = 150 * np.argwhere(np.ones((20, 21)))
    gliders = rects.grown(np.concatenate([corners, corners + 11], axis=1), 37)
    assert len(merged(gliders, 30)) > 50


def test_a_slow_rule_takes_shorter_rounds_than_life(rounds, on_device):
    on_device(round_overhead=20_000)
    longest = []
    for rule in ("B3/S23", "R1,C0,M0,S2..3,B3..3,NM"):
        rounds.clear()
        world = ferment.life(rule, cells=GLIDER, topology="open")
        use_stepper(world, specialised=True)
        world.step(200)
        longest.append(max(job.request.length for job in rounds))
    assert longest[0] > longest[1]


def test_the_end_of_a_call_does_not_step_what_is_at_rest_for_long(rounds):
    twins = Twins("B3/S23", cells=[[1, 1, 1]])
    twins.step(2001)
    twins.check()
    assert max(planned.request.length for planned in rounds) <= 30 and len(rounds) <= 4
