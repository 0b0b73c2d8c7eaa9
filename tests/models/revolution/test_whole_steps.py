"""A whole step takes shortcuts: a fast survey, and a mask that keeps most passes near RED."""

import numpy as np
import pytest

import ferment
from ferment.gl.context import largest_texture
from ferment.models.revolution.gpu import pass_runner, passes
from tests.support import edit_file, use_stepper, watching_draws, whole_state

# All that can carry a change away from RED happens whenever it can.
EAGER = {"move_chance": 1, "counter_chance": 1, "spawn_chance": 1, "rebuild_chance": 1, "convert_chance": 1}
EAGER |= {"collapse_ring": 2, "reaction": 0, "rebuild_threshold": 2, "red_to_convert": 1, "white_to_convert": 2}
EAGER |= {"white_density": 0.3, "neutral_density": 0.01, "cluster_density": 0.004, "base_allies": 0, "max_fear": 0}


def first_difference(steps, specialised=None, **options):
    with ferment.revolution(**options) as gpu, ferment.revolution(engine="reference", **options) as reference:
        use_stepper(gpu, specialised=specialised)
        for step in range(1, steps + 1):
            gpu.step()
            reference.step()
            if whole_state(gpu) != whole_state(reference) or gpu.stats() != reference.stats():
                return step
    return None


@pytest.mark.parametrize("seed", range(12))
def test_sparse_worlds_equal_the_reference(seed):
    random = np.random.default_rng(seed)
    radii = {name: int(random.integers(1, 9)) for name in pass_runner.RADII}
    size = [(96, 70), (97, 83), (50, 131)][seed % 3]
    topology = ["torus", "plane"][seed // 6]
    assert first_difference(4, size=size, topology=topology, seed=seed, **EAGER, **radii) is None


def test_radii_that_are_compiled_in_give_the_same_and_no_more_are_while_a_slider_is_held():
    options = {"size": (530, 502), "seed": 1, "sight": 8, **EAGER}
    assert first_difference(2, specialised=True, **options) is None
    with ferment.revolution(**options) as world, watching_draws() as drawn:
        world.stats()
        world._simulation.shaders.may_compile = False
        world.set(sight=7)
        world.stats()
    sights = [defines.get("SIGHT") for name, defines in drawn if name == passes.SURVEY_NEAR.shader]
    assert sights == [8, None]


def test_the_tallest_grid_does_without_shortcuts():
    assert first_difference(1, size=(20, 2 * largest_texture()), seed=1, **EAGER) is None


def test_each_reach_covers_the_one_before_it():
    reaches = {}
    for each in (each for phase in passes.PASSES.values() for each in phase if each.reach is not None):
        reaches.setdefault(each.writes, []).append(each.reach)
    assert len(reaches) == 3
    assert all(listed == sorted(listed) for listed in reaches.values())


def test_whole_steps_and_phases_mix():
    options = {"size": (66, 50), "seed": 4, **EAGER}
    with ferment.revolution(**options) as gpu, ferment.revolution(engine="reference", **options) as reference:
        for passes_taken in range(0, 40, 3):
            for world in (gpu, reference):
                world.step()
            goal = reference.generation + 1
            for _ in range(passes_taken):
                if gpu.generation < goal:
                    gpu._simulation.advance(1)
            if gpu.generation < goal:  # the phases start again from the first, and show the whole survey
                assert gpu._simulation.advance_phase() == reference._simulation.advance_phase() == "survey"
                found, expected = (
                    world._simulation.reader.unfinished(world._simulation.grid) for world in (gpu, reference)
                )
                assert np.array_equal(found["white_heading"], expected["white_heading"])
                gpu.step()
            reference.step()
            assert gpu.stats() == reference.stats()
        assert whole_state(gpu) == whole_state(reference)


def test_an_edited_shader_acts_far_from_red(shader_copies):
    edit_file(
        shader_copies / "revolution/phases/legitimacy.frag", "if (!is(red, RED)) return cell(p);", "return EMPTY;"
    )
    with ferment.revolution(size=(46, 38), seed=1, cluster_density=0, shaders=shader_copies) as world:
        assert world.stats()["white"] > 0
        world.step()
        assert world.stats()["white"] == 0
