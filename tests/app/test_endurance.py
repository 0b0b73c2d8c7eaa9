"""What must not happen however long the window is used: stalls under the hand, and leaks."""

import gc
import tracemalloc
from collections import Counter

import moderngl
import pytest

import glfw

from ferment.core.engine.base import StepperChoice
from ferment.core.simulation.edits import Resize
from ferment.geometry.grid import Size
from ferment.geometry.topology import Topology
from ferment.gl import shaders
from ferment.gl.commands import readback
from ferment.gl.commands.queue import QUEUE
from ferment.gl.shading import programs
from ferment.gl.shading.sources import write_copies
from tests.app.window_process import in_new_process


@pytest.mark.slow
@in_new_process
def test_dragging_a_rule_slider_compiles_nothing(window, folder):
    session = window.open(size=(301, 200), seed=1)
    session.pacer.unlimited = True
    far = "R12,C0,M1,S150..300,B160..220,NM"  # the slider then leaves running sums, and comes back to them
    window.click("Neighbours and states")
    for rule, sliders in (("Life", ("##Birth", "##Survive to", "##States")), (far, ("##Range", "##States"))):
        session.edits.configure(rule=rule)
        window.process_input()
        window.until(lambda: not window.app.warm_up.busy)
        for slider in sliders:
            window.move(*window.place(slider, 0.3))
            window.send("mousedown", 1)
            compiled, rules, start = set(programs._programs), set(), window.world.generation
            for along in (0.2, 0.5, 0.7, 0.99):
                window.move(*window.place(slider, along))
                window.until(lambda then=window.world.generation: window.world.generation > then)
                rules.add(window.world.parameters["rule"])
            assert (set(programs._programs) - compiled, len(rules)) == (set(), 4), slider
            assert window.world.generation > start
            window.send("mouseup", 1)


def count_gl_objects():
    """From now on, how many of each kind have been made and not released."""
    alive = Counter()

    def counting(real, maker, change):
        def counted(*arguments, **keywords):
            alive[maker] += change
            return real(*arguments, **keywords)

        return counted

    for maker, kind in (
        ("texture", moderngl.Texture),
        ("framebuffer", moderngl.Framebuffer),
        ("program", moderngl.Program),
        ("vertex_array", moderngl.VertexArray),
        ("buffer", moderngl.Buffer),
    ):
        for owner, name, change in ((moderngl.Context, maker, 1), (kind, "release", -1)):
            setattr(owner, name, counting(getattr(owner, name), maker, change))
    return alive


def use_for_a_while(window, folder, turn):
    """Frames, a reload, resizes, rule changes and new worlds, ending as it began."""
    session, frame = window.session, window.app.frame
    with (folder / "mine/view/glow.frag").open("a") as file:
        file.write(f"// {turn}\n")
    window.until(lambda revision=session.shaders.revision: session.shaders.revision > revision)
    for number, (source, changes) in enumerate((("fortress", {"sight": 3}), ("glider", {"rule": "345/2/9"}))):
        session.starts.open(source)
        glfw.set_window_size(window.app.window._handle, 1000 - 30 * number, 600)
        for act in (
            lambda changes=changes: session.edits.configure(**changes),
            lambda: session.resize(Resize(Size(90 + turn % 7, 70), Topology.TORUS)),
            session.playback.step,
            session.playback.undo,
            window.app.grid_view.picture,
        ):
            act()
            frame()
    session.playback.finish_pending()
    window.process_input()
    # The clock decides when a rule is compiled in, and its shader then needs more scratch textures.
    session.simulation.stepper = StepperChoice(specialised=False)
    session.playback.step()  # trails take their second texture only once a step has been drawn
    window.process_input()
    session.timeline.forget()  # history may grow, up to its budget
    window.until(lambda: not window.app.warm_up.busy)
    window.process_input()


@pytest.mark.slow
@in_new_process
def test_frames_reloads_and_resizes_leak_nothing(window, folder):
    write_copies(folder / "mine")
    alive = count_gl_objects()
    window.open(size=64, shaders=folder / "mine")
    tracemalloc.start()
    seen = []
    for turn in range(5):
        use_for_a_while(window, folder, turn)
        gc.collect()
        # The cache of programs and their text has its own bound, which the next test checks.
        cached = Counter(program=len(programs._programs), vertex_array=len(programs._programs))
        # So has the pool of buffers for reading back. How far it has filled depends on the timing of the frames.
        QUEUE.finish()
        cached["buffer"] = len(readback._idle)
        assert cached["buffer"] <= readback.MAX_IDLE
        traces = (
            tracemalloc.take_snapshot().filter_traces([tracemalloc.Filter(False, "*/gl/shading/sources.py")]).traces
        )
        seen.append((dict(alive - cached), sum(trace.size for trace in traces)))
    assert seen[2][0] == seen[4][0] and seen[4][0]["texture"] > 5, seen
    assert seen[4][1] - seen[2][1] < 200_000


def test_only_so_many_programs_are_kept(monkeypatch):
    monkeypatch.setattr(programs, "_programs", type(programs._programs)())
    monkeypatch.setattr(programs, "KEPT_PROGRAMS", 3)
    made = [shaders.Shaders().program("lib/copy.frag", {"TURN": turn}) for turn in range(5)]
    assert list(programs._programs.values()) == made[2:]
    assert [isinstance(each.program.mglo, moderngl.InvalidObject) for each in made] == [True] * 2 + [False] * 3
