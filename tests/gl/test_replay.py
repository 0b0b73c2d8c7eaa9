"""A replay makes the draws that the work would, and is dropped when it no longer does."""

import struct

import numpy as np
import pytest

import ferment
from ferment.core.engine.base import Pass
from ferment.core.hash_rng import KEYED_STEPS, HashRng, StepKeys
from ferment.geometry.grid import Box, Size
from ferment.gl.commands import replay
from ferment.gl.commands.draws import limit_replay
from ferment.gl.commands.queue import QUEUE
from ferment.gl.commands.replay import Replays
from ferment.gl.shaders import Shaders
from ferment.gl.shading import programs
from ferment.gl.target import Target
from ferment.util.work import finish
from tests.gl.watching import each_draw
from tests.support import edit_file, use_stepper, whole_state

FILL = """#version 330 core
uniform uint fixed_word, word;
out uvec4 drawn;
void main() { drawn = uvec4(fixed_word, word, 1u, 0u); }
"""


class Work:
    """Draws each row of a small target in a pass of its own."""

    def __init__(self, folder):
        (folder / "lib/fill.frag").write_text(FILL)
        self.shaders, self.target = Shaders(folder), Target(Size(3, 5))
        self.replays = Replays(self.shaders)
        self.made, self.also = 0, lambda: None
        self.draw(0, 0, 0)  # compiles

    def draw(self, row, fixed_word, word):
        uniforms = {"fixed_word": fixed_word, "word": word}
        self.shaders.draw("lib/fill.frag", self.target.framebuffer, Box(0, row, 3, 1), uniforms)

    def passes(self, word):
        def work():
            self.made += 1
            self.also()
            for row in range(5):
                self.draw(row, row, word)
                yield Pass("rows", row == 3)
            return "done"

        return self.replays.run("key", work, {"word": word})

    def run(self, word):
        assert finish(self.passes(word)) == "done"
        assert self.target.read()[:, 1, :2].tolist() == [[row, word] for row in range(5)]
        return self.made


@pytest.fixture
def work(shader_copies):
    return Work(shader_copies)


def test_only_what_varies_changes_whatever_is_drawn_in_between(work):
    assert [work.run(word) for word in (7, 8, 7)] == [1, 1, 1]
    for _ in work.passes(9):
        work.draw(0, 77, 77)
    assert work.target.read()[1:, 1, :2].tolist() == [[row, 9] for row in range(1, 5)]


def test_short_passes_are_joined_but_not_across_the_end_of_a_phase(work, on_device):
    assert [done.ends_phase for done in work.passes(1)] == [False, False, False, True, False]
    assert [done.ends_phase for done in work.passes(1)] == [True]
    on_device(draw_texels=6 / replay.JOINED_SHARE)
    work.run(1)
    before = QUEUE.work
    assert [QUEUE.work - before for _ in work.passes(1)] == [6, 12]


def test_work_that_was_dropped_part_way_is_not_kept(work):
    next(passes := work.passes(1))
    passes.close()
    assert [work.run(2), work.run(3)] == [2, 2]


@pytest.mark.parametrize(
    "action",
    [
        lambda target: QUEUE.finish(),
        lambda target: QUEUE.read(target),
        lambda target: target.read(),
        lambda target: target.write(0, 0, np.zeros((1, 1, 4), np.uint32)),
    ],
    ids=["waits", "queues a read", "reads", "uploads"],
)
def test_work_that_does_more_than_draw_is_never_replayed(action, work):
    work.also = lambda: action(work.target)
    assert [work.run(1), work.run(2)] == [1, 2]


def test_work_may_limit_how_long_it_is_replayed(work, monkeypatch):
    now = [0]
    monkeypatch.setattr(replay, "time", type("Clock", (), {"perf_counter": lambda: now[0]}))
    work.also = lambda: limit_replay(2)
    assert [work.run(now[0]) for now[0] in range(5)] == [1, 1, 2, 2, 3]


def test_a_released_texture_or_a_saved_shader_ends_it(work, shader_copies):
    work.run(1)
    work.target.release()
    work.target = Target(Size(3, 5))
    assert [work.run(2), work.run(3)] == [2, 2]
    edit_file(shader_copies / "lib/fill.frag", "1u, 0u", "2u, 0u")
    assert work.shaders.reload()
    work.run(4)
    assert work.target.read()[..., 2].min() == 2


def test_its_programs_stay_in_a_full_cache(work, monkeypatch):
    monkeypatch.setattr(programs, "_programs", type(programs._programs)())
    monkeypatch.setattr(programs, "KEPT_PROGRAMS", 2)
    work.draw(0, 0, 0)
    work.run(1)
    for number in range(3):
        work.shaders.program("lib/copy.frag", {"UNUSED": number})
    assert (work.run(2), len(programs._programs)) == (1, 2)


WORLDS = [
    ("life", {"size": (131, 45)}, {"rule": "B36/S23"}),
    ("life", {"size": (37, 53), "rule": "B0123/S1234", "topology": "plane"}, {"rule": "/2/3"}),
    ("life", {"size": (45, 37), "rule": "WireWorld"}, {"rule": "B3/S23"}),
    ("revolution", {"size": (37, 23), "white_density": 0.3, "cluster_density": 0.02}, {"move_chance": 0.5}),
    ("forest-fire", {"size": (13, 9), "growth": 0.1}, {"lightning": 0.001}),
    ("schelling", {"size": (23, 17)}, {}),
    ("lenia", {"size": (19, 15)}, {}),
]


@pytest.mark.parametrize(("source", "options", "change"), WORLDS)
def test_every_model_replays_its_steps_to_the_same_end(source, options, change, monkeypatch):
    """Two worlds that share their programs take turns, through an edit and a change of parameters."""

    def ends():
        worlds = [ferment.load(source, seed=seed, **options) for seed in (1, 2)]
        for number, steps in enumerate([1] * 4 + [9] * 8):
            for world in worlds:
                use_stepper(world, specialised=False)
                if number == 2:
                    world.paint(3, 2, [[1, 0, 1]])
                if number == 5:
                    world.set(**change)
                world.run(steps, every=3)
        return [whole_state(world) for world in worlds]

    drawn = []
    with each_draw(drawn.append):
        replayed = ends()
    assert np.mean([draw.is_replayed for draw in drawn[-100:]]) > 0.9
    monkeypatch.setattr(replay, "is_recording", lambda: True)  # so that all work is simply done
    assert replayed == ends()


@pytest.mark.parametrize(("rule", "steps"), [("Bugs", 20), ("WireWorld", 20), ("B3/S23", 128)])
def test_one_call_replays_its_steps_though_fewer_are_left_each_time(rule, steps):
    drawn = []
    with ferment.life(rule, size=(45, 37), seed=1) as world, each_draw(drawn.append):
        use_stepper(world, specialised=False)
        world.step(steps)
    assert np.mean([draw.is_replayed for draw in drawn]) > 0.6


def test_a_count_in_the_middle_of_a_replayed_step_spoils_nothing(on_device):
    on_device(draw_texels=400)
    options = {"size": (37, 23), "seed": 1, "white_density": 0.3, "cluster_density": 0.02}
    gpu, reference = ferment.revolution(**options), ferment.revolution(engine="reference", **options)
    for _ in range(14):
        for world in (gpu, reference):
            world.paint(3, 2, [[2, 0, 1]])
        simulation, before = gpu._simulation, gpu.generation
        while simulation.advance(1).phase == "survey":
            pass
        assert simulation.mid_step and simulation.counts.quick().get()["red"] == reference.stats()["red"]
        while gpu.generation == before:
            simulation.advance(1)
        reference.step()
        assert gpu.stats() == reference.stats()


@pytest.mark.parametrize("first", [0, 2**32 - 3, 2**63 - 200])
def test_keys_made_many_at_a_time_are_those_made_one_by_one(first):
    seed = 2**64 - 5
    keys = StepKeys(seed, [0, 22])
    for step in [*range(first, first + KEYED_STEPS + 2), first]:
        rng = HashRng(seed, step, Box(0, 0, 1, 1))
        assert [struct.unpack("2I", key) for key in keys.of(step)] == [rng.key(0), rng.key(22)]
