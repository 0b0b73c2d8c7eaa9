"""The real window's pacing, on a simulated card. Every time here is by that card's clock."""

import itertools

import numpy as np

import glfw

import ferment
from ferment.core.engine.base import StepperChoice
from ferment.models import MODELS
from ferment.sources import Options, from_model, from_source
from tests.app.card import Card
from tests.app.window_process import in_new_process
from tests.support import whole_state

DISPLAYS = list(itertools.product([60, 144], ["next call", "screen", "swap"]))


def on_a_card(window, source=None, **options):
    card = Card()
    session = window.open(source, seed=1, **options)
    card.app = window.app
    session.pacer.play(True)
    window.move(640, 360)  # so that a cell is explained
    window.until(lambda: not window.app.warm_up.busy)
    return card, session


def plug_in(card, hertz, waits_in):
    card.hertz, card.waits_in, card.app.window.moved = hertz, waits_in, True
    card.run(0.15)


def assert_full_speed(card, refreshes=1):
    busy, frames, about = card.run(0.3), card.frames, (card.hertz, card.waits_in, card.hand_moves)
    assert busy >= 0.7, about
    assert max(frame.waits for frame in frames) == 1, about
    # Input that just misses one frame's reading shows with the next.
    slowest = max(later.shown - frame.input_read for frame, later in itertools.pairwise(frames))
    assert round(slowest * card.hertz, 3) <= 2 * refreshes, about
    assert card.timer_waits == 0, about


@in_new_process
def test_unlimited_speed_keeps_the_card_busy_and_input_quick(window, folder):
    card, session = on_a_card(window, size=(4099, 4097))
    session.pacer.unlimited = True
    for source, size in (("life", (4099, 4097)), ("revolution", (1025, 1023))):
        session.starts.start(from_source(source, Options.parse({"size": size, "seed": 1})))
        card.run(0.5)  # by when it has begun to compile what it will
        window.until(lambda: window.world.generation > 9 and not window.app.compile_indicator.shown)
        card.hand_moves = True
        for hertz, waits_in in DISPLAYS:
            plug_in(card, hertz, waits_in)
            assert_full_speed(card)
        card.run_to_next_generation()  # after a frame that ends none, the readings have caught up
        stats, answer, generation = session.trace.latest, session.inspector.answer, session.simulation.generation
        assert 0 < answer.generation < generation and 0 < stats["generation"] < generation
        assert window.shows(f"(at generation {answer.generation:,})") and f"at {stats['generation']:,}" in window.texts

    card.overlay_seconds = 0.005  # most of a refresh, so a frame takes two
    plug_in(card, 144, "next call")
    assert_full_speed(card, refreshes=2)

    # Left alone, frames take two refreshes too. That suits a world which the processor can hardly feed.
    session.starts.start(from_source("life", Options.parse({"seed": 1})))
    card.overlay_seconds, card.hand_moves = 0.002, False
    card.run(1)
    assert_full_speed(card, refreshes=2)

    window.key("space")
    card.run(0.1)
    assert session.trace.latest["generation"] == session.inspector.answer.generation == session.simulation.generation
    assert not window.shows("(at generation")


@in_new_process
def test_thirty_generations_a_second_are_even(window, folder):
    card, session = on_a_card(window)
    for hertz, waits_in in DISPLAYS:
        plug_in(card, hertz, waits_in)
        card.run(1)
        gained = np.diff([frame.generation for frame in card.frames])
        refreshes = np.round([frame.shown * hertz for frame in card.frames[1:]])[gained > 0]
        assert set(gained) == {0, 1} and abs(gained.sum() - 30) <= 1
        assert set(np.diff(refreshes)) == ({2} if hertz == 60 else {4, 5}), (hertz, waits_in)
        assert (card.timer_waits, max(frame.waits for frame in card.frames)) == (0, 1)
        assert session.trace.latest["generation"] == session.simulation.generation
    plug_in(card, 60, "nowhere")
    card.run(1)
    assert 60 <= len(card.frames) <= 80


@in_new_process
def test_an_open_world_reports_back_seldom_and_keeps_input_quick(window, folder):
    card, session = on_a_card(window, size=21)
    card.renders = True  # what is active depends on the cells
    session.starts.open("gosper-gun")
    session.pacer.play(True)
    session.pacer.unlimited, card.hand_moves = True, True
    session.simulation.stepper = StepperChoice(specialised=False)
    window.until(lambda: not window.app.warm_up.busy and window.world.generation > 500)
    card.run(0.05)
    card.run(0.1)
    frames = card.frames
    generations = frames[-1].generation - frames[0].generation
    assert sum(frame.waits for frame in frames[1:]) <= generations / 100 + len(frames)
    assert generations > 1000
    assert round(60 * max(later.shown - frame.input_read for frame, later in itertools.pairwise(frames)), 3) <= 2
    assert session.trace.latest["generation"] > frames[0].generation


@in_new_process
def test_a_window_out_of_sight_steps_at_full_speed(window, folder):
    card, session = on_a_card(window, size=4096)
    session.pacer.unlimited = True
    glfw.hide_window(window.app.window._handle)
    card.run(1)
    assert card.run(0.5) > 0.95 and not card.frames
    session.pacer.unlimited, session.pacer.rate = False, 500
    card.run(0.5)
    before = session.simulation.generation
    card.run(1)
    assert abs(session.simulation.generation - before - 500) < 25

    glfw.show_window(window.app.window._handle)
    window.process_input()
    session.pacer.unlimited, card.covered = True, True
    card.run(3)
    assert card.run(0.5) > 0.9
    card.covered = False
    window.move(650, 370)
    card.run(0.25)
    assert_full_speed(card)
    assert all(abs(frame.shown * 60 - round(frame.shown * 60)) < 1e-3 for frame in card.frames)  # vsync is back


@in_new_process
def test_a_costlier_rule_does_not_flood_the_queue(window, folder):
    card, session = on_a_card(window, size=4096, rule="R1,C0,M1,S3..4,B3..3,NM")
    session.pacer.unlimited = True
    card.run(0.5)
    session.edits.configure(rule="R50,C0,M1,S4001..8001,B4001..8001,NC")  # a circle costs by its range
    card.run(1)
    assert max(frame.shown - frame.input_read for frame in card.frames) <= 2 / 60
    window.until(lambda: not window.app.warm_up.busy)  # for the new shape
    assert_full_speed(card)


@in_new_process
def test_an_outcome_that_is_heard_of_late_still_stops_the_run_on_its_step(window, folder):
    options, cells = {"size": (25, 23), "seed": 1, "legitimacy": 90}, [[1, 0, 2]]
    expected = ferment.revolution(cells=cells, engine="reference", **options)
    while not expected.stats()["outcome"]:
        expected.step()
    card, session = on_a_card(window, "revolution", size=21)
    card.renders = True
    session.starts.start(from_model(MODELS["revolution"], Options.parse(options), cells))
    session.pacer.unlimited, reached = True, []
    stepped = session.timeline.stepped
    session.timeline.stepped = lambda seconds: (reached.append(session.simulation.generation), stepped(seconds))
    window.until(lambda: "Run on" in window.places)
    window.process_input()
    assert max(reached) > expected.generation
    assert whole_state(window.world) == whole_state(expected)
    assert (session.pacer.playing, session.timeline.span) == (False, (0, expected.generation))
    assert session.trace.line("generation")[-1] == expected.generation
