"""Reads and timings that do not wait, on the real driver."""

import numpy as np
import pytest

import ferment
from ferment.geometry.grid import Box, Size
from ferment.gl.commands.queue import QUEUE
from ferment.gl.shaders import Shaders
from ferment.gl.target import PingPong
from ferment.util.work import finish


def test_a_read_gives_the_texels_as_they_were_and_comes_a_wait_later():
    texels = np.random.default_rng(1).integers(1 << 32, size=(19, 37, 4), dtype=np.uint32)
    targets, box = PingPong(Size(37, 19), 2), Box(3, 5, 31, 7)
    targets.front.write(0, 0, texels, layer=1)
    read = QUEUE.read(targets.front, box, layer=1)
    targets.front.clear()
    targets.release()
    QUEUE.keep_up()
    assert not read.ready()
    QUEUE.keep_up()
    assert read.ready() and np.array_equal(read.get(), texels[box.slices]) and not QUEUE.reads


def test_timings_nest_and_leave_out_compiles():
    targets, shaders, timings = PingPong(Size(301, 200)), Shaders(), []

    def copy(**defines):
        source, target = targets.front, targets.back
        shaders.draw("lib/copy.frag", target.framebuffer, target.box, {"source": source.texture}, defines, cost=2)

    copy()
    copy()  # a program's first two draws count as compiling
    with QUEUE.timed(timings.append):
        copy(NEVER_COMPILED_BEFORE=1)
    with QUEUE.timed(timings.append):
        copy()
        with QUEUE.timed(timings.append):
            copy()
    assert not timings
    QUEUE.finish()
    inner, outer = timings
    assert (inner.work, outer.work) == (2 * 301 * 200, 4 * 301 * 200)
    assert 0 < inner.gpu_seconds < outer.gpu_seconds
    targets.release()


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("life", {"rule": "345/2/9", "size": (37, 21)}),
        ("life", {"rule": "B013/S124V", "size": (37, 21), "topology": "open"}),
        ("life", {"rule": "Bugs", "size": (3, 7)}),
        ("revolution", {"size": (37, 21), "cluster_density": 0.02, "topology": "plane"}),
    ],
)
def test_late_statistics_and_explanations_describe_the_world_as_it_was(source, options):
    gpu, reference = (ferment.load(source, seed=1, engine=each, **options) for each in ("gpu", "reference"))
    cells = [(x, y) for x in (0, 1, 2) for y in range(7)]
    for world in (gpu, reference):
        world.step(3)
    counted = finish(gpu._simulation.counts.counting())
    explained = [gpu._simulation.reader.explanation(*cell) for cell in cells]
    gpu.step(5)
    gpu.set(**({"rule": "B3/S23"} if source == "life" else {"fear_factor": 0}))
    gpu.close()
    assert counted.get() == reference.stats()
    assert [words.get() for words in explained] == [
        reference._simulation.reader.explanation(*cell).get() for cell in cells
    ]
