"""Going to a generation, the step size, and noticing an extinction."""

import numpy as np
import pytest

import ferment
from ferment import World
from ferment.app.ui import axes, typed
from ferment.core.simulation.edits import Fill, Paint, Resize
from ferment.geometry.grid import Box, Size
from ferment.geometry.topology import Topology
from ferment.models.life.rules.notation import NAMED_RULES
from tests.app.sessions import FakeSimulation, editor_on, run


def test_going_forward_and_back(engine):
    session = editor_on("r-pentomino", engine=engine).session
    for goal, population in ((1103, 116), (3, 9), (3, 9), (0, 5)):
        session.playback.go_to_generation(goal)
        assert (run(session), World(session.simulation).stats()["population"]) == (goal, population)
    session.pacer.stride = 30
    session.playback.step()
    session.playback.step()
    assert run(session) == 60
    session.playback.step_back()
    assert run(session) == 30
    session.timeline.forget()
    with pytest.raises(ferment.FermentError, match="only to generation 30"):
        session.playback.go_to_generation(29)


def test_the_plots_show_the_way_to_a_generation_and_an_outcome_does_not_end_it():
    session = editor_on("scattered").session
    session.playback.go_to_generation(150)
    assert run(session) == 150 > session.trace.latest["outcome_step"] and session.playback.at_outcome
    assert len(session.trace.rows) > 30


def test_going_forward_does_not_bring_back_an_undone_edit():
    session = editor_on("blinker").session
    session.edits.apply(Paint(9, 9, np.ones((2, 2), np.uint8)))
    session.playback.go_to_generation(20)
    run(session)
    session.playback.undo()
    session.playback.go_to_generation(10)
    assert (run(session), World(session.simulation).stats()["population"]) == (10, 3)


def test_a_run_shows_only_whole_strides_and_keeps_its_rate(monkeypatch):
    world, shown = FakeSimulation(0, monkeypatch), set()
    world.pacer.rate, world.pacer.stride = 45, 30
    for _ in range(601):
        world.frames(1, 1 / 60)
        shown.add(world.generation)
    assert shown == set(range(0, 451, 30))


@pytest.mark.parametrize("options", [{}, {"engine": "gpu"}, {"engine": "gpu", "size": (91, 77), "topology": "torus"}])
def test_a_run_at_full_speed_pauses_at_the_exact_generation_of_an_extinction(options):
    session = editor_on("diehard", **options).session
    run(session)
    session.pacer.unlimited = True
    session.playback.toggle_play()
    assert (run(session), str(session.extinction_detector.extinction)) == (130, "Everything died at generation 130")
    session.playback.go_to_generation(129)
    assert (run(session), session.extinction_detector.extinction) == (129, None)
    session.playback.go_to_generation(500)
    assert (run(session), session.extinction_detector.extinction.generation) == (500, 130)


@pytest.mark.parametrize("rule", ["B3/S23", "B017/S1"])
def test_a_world_that_the_user_emptied_has_not_died(rule):
    session = editor_on(size=31, rule=rule).session
    session.pacer.unlimited = True
    run(session, 2)
    session.edits.apply(Fill((Box(0, 0, 31, 31),), 0))
    run(session, 20)
    assert session.pacer.playing and session.extinction_detector.extinction is None


def test_plots_start_again_at_a_resize_until_it_is_undone():
    session = editor_on(size=61).session
    session.playback.go_to_generation(9)
    run(session)
    session.resize(Resize(Size(9, 9), Topology.TORUS))
    assert session.timeline.resized_at == 9
    session.playback.undo()
    run(session)
    assert session.timeline.resized_at is None


@pytest.mark.parametrize(
    ("least", "most", "labels"),
    [
        (0, 459, "0 200 400 600"),
        (0, 0, "0 1"),
        (-0.3, 0.25, "-0.4 -0.2 0 0.2 0.4"),
        (1103, 1113, "1.1k 1.105k 1.11k 1.115k"),
    ],
)
def test_axes_end_on_round_numbers(least, most, labels):
    assert axes.labels(axes.round_ticks(least, most, 3)) == labels.split()


def test_numbers_as_people_type_them():
    assert [typed.generation(text, 50) for text in ("1,103", " 1 103 ", "1e6", "+1,000", "-7", "2^10")] == [
        1103,
        1103,
        10**6,
        1050,
        43,
        1024,
    ]
    assert [typed.cell(text) for text in ("120, -45", "(120,-45)", "120 -45")] == [(120, -45)] * 3
    assert typed.cell("1,000, -2,000") == (1000, -2000)
    for text in ("1.5", "1,10", "ten"):
        with pytest.raises(ferment.FermentError, match="must be a whole number"):
            typed.generation(text, 0)


def test_the_explanation_is_of_the_rule_in_use():
    def story(rule):
        simulation = editor_on(size=40, rule=rule).session.simulation
        return simulation.model.appearance.story_under(simulation.parameters)

    assert all(name in story(name) for name in NAMED_RULES)
    assert "born with 2, and no live one survives. A cell that dies fades for one generation" in story("/2/3")
    assert "born with 3 or 6 to 8, and a live one survives with 3, 4 or 6 to 8" in story("Day & Night")
    assert "born with 2, and a live one survives with 3. For some of those counts" in story("B2a/S3-i")
    assert "the 121 in a square of range 5" in story("Bugs") and "Conway" not in story("B2/S34H")
