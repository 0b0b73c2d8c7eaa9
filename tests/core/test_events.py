"""A scenario's events, against the same changes made by hand."""

import json
import pickle

import numpy as np
import pytest

import ferment
from ferment.app.undo.timeline import Timeline
from ferment.core.simulation.edits import Configure, Resize
from ferment.formats.documents.scenario import parse_scenario, write_scenario
from ferment.geometry.grid import Size
from ferment.geometry.topology import Topology
from ferment.sources import start
from tests.support import GLIDER, cli, spec, whole_state

# A start, what the event at step 5 sets, and the cells that the one at step 9 paints.
WORLDS = {
    "life": ({"size": "37x23"}, {"rule": "B36/S23"}, ".O. ..O OOO"),
    "open": ({"size": "37x23", "topology": "open"}, {"rule": "345/2/4"}, ".O. ..O OOO"),
    "revolution": (
        {"model": "revolution", "size": "37x23", "parameters": {"white_density": 0.3, "cluster_density": 0.01}},
        {"fear_factor": 0, "sight": 2},
        ".R. ..R RRR",
    ),
    "forest-fire": ({"model": "forest-fire", "size": "37x23"}, {"lightning": 0.001}, ".1. ..1 111"),
}
CASES = [(name, engine) for name in WORLDS for engine in ("gpu", "reference") if name != "forest-fire"]
CASES.append(("forest-fire", "gpu"))


def scenario(folder, name, with_events=True):
    keys, values, picture = WORLDS[name]
    events = [
        {"step": 9, "cells": [{"at": [30, 4], "picture": picture}], "fill": {"at": [2, 3], "size": "7x5"}},
        {"step": 5, "set": values, "note": "Größe <b>"},
    ]
    path = folder / f"{name}-{with_events}.json"
    path.write_text(json.dumps({**keys, "seed": 2, "events": events if with_events else None}))
    return path


def by_hand(folder, name, steps, engine="gpu"):
    world = ferment.load(scenario(folder, name, with_events=False), engine=engine)
    for _ in range(steps):
        world.step()
        if world.generation == 5:
            world.set(**WORLDS[name][1])
        if world.generation == 9:
            world.paint(2, 3, np.zeros((5, 7)))
            world.paint(30, 4, GLIDER, mask=GLIDER)
    return whole_state(world)


def written(folder, text):
    (folder / "story.yaml").write_text(text, "utf-8")
    return folder / "story.yaml"


@pytest.mark.parametrize(("name", "engine"), CASES)
def test_events_land_on_their_steps_inside_one_long_call(name, engine, tmp_path):
    world = ferment.load(scenario(tmp_path, name), engine=engine)
    world.step(14)
    assert whole_state(world) == by_hand(tmp_path, name, 14, engine)
    plain = ferment.load(scenario(tmp_path, name, with_events=False), engine=engine)
    plain.step(14)
    assert not np.array_equal(world.cells(), plain.cells())


@pytest.mark.parametrize("name", WORLDS)
def test_a_snapshot_or_a_copy_lands_each_event_once(name, tmp_path):
    expected = by_hand(tmp_path, name, 12)
    world = ferment.load(scenario(tmp_path, name))
    for stop in (4, 5, 9):
        world.step(stop - world.generation)
        world.save(tmp_path / "saved.ferment")
        for again in (ferment.load(tmp_path / "saved.ferment"), world.copy(), pickle.loads(pickle.dumps(world))):
            again.step(12 - stop)
            assert whole_state(again) == expected
            assert [event.note for event in again._simulation.script.events] == ["Größe <b>", ""]


def test_a_change_made_after_an_event_is_not_undone_by_loading(tmp_path):
    world = ferment.load(scenario(tmp_path, "life"))
    world.step(5)
    world.set(rule="B2/S")
    world.save(tmp_path / "saved.ferment")
    assert ferment.load(tmp_path / "saved.ferment").parameters["rule"] == "B2/S"


@pytest.mark.parametrize("name", ["life", "revolution"])
def test_verify_follows_the_events(name, tmp_path):
    assert ferment.verify(ferment.load(scenario(tmp_path, name)), 11) is None


@pytest.mark.parametrize("name", WORLDS)
def test_a_rewind_takes_an_event_back_and_lands_it_again(name, tmp_path):
    made = spec(scenario(tmp_path, name))
    timeline = Timeline(made, start(made))
    for _ in range(4):
        timeline.simulation.step(3)
        timeline.stepped(1)
    for generation in (4, 9, 0, 5, 12, 8):
        timeline.go_to(timeline.at(generation))
        timeline.continue_seek()
        assert whole_state(ferment.World(timeline.simulation)) == by_hand(tmp_path, name, generation)


def test_a_restart_keeps_what_the_user_set_but_not_what_an_event_did(tmp_path):
    world = ferment.load(scenario(tmp_path, "revolution"))
    world.step(6)
    world._simulation.apply(Configure({"sight": 7}))
    chosen = world._simulation.chosen_parameters
    assert (world.parameters["fear_factor"], chosen.fear_factor, chosen.sight) == (0, 2, 7)


def test_a_checkpoint_resumes_across_events_and_refuses_other_ones(tmp_path):
    path = scenario(tmp_path, "revolution")
    saved = tmp_path / "run.ferment"
    for steps, news in ((5, "The run ended before 1 event, from step 9 on."), (7, "at generation 5"), (12, "Step 5")):
        assert news in cli("run", path, "--steps", steps, "--checkpoint", saved, "--past-outcome").err
    assert whole_state(ferment.load(saved)) == by_hand(tmp_path, "revolution", 12)

    path.write_text(path.read_text().replace("Gr", "Reworded"))
    assert cli("run", path, "--steps", 13, "--checkpoint", saved).status == 0
    path.write_text(path.read_text().replace('"step": 9', '"step": 10'))
    assert "with other events" in cli("run", path, "--steps", 14, "--checkpoint", saved).err


def test_events_of_one_step_land_in_the_order_written_and_step_0_lands_at_once(tmp_path):
    text = """\
size: 9x7
start: empty
events:
  - {step: 0, fill: {size: 3x3, value: 1}}
  - {step: 0, fill: {size: 1}}
  - {step: 0, cells: {at: [8, 0], picture: O.O}}
"""
    expected = np.zeros((7, 9))
    expected[2:5, 3:6] = 1
    expected[3, 4] = 0
    expected[0, [8, 1]] = 1
    assert np.array_equal(ferment.load(written(tmp_path, text)).cells(), expected)


def test_a_fill_takes_an_amount_or_the_name_of_a_state(tmp_path):
    for model, value, expected in (("lenia", 0.25, 0.25), ("forest-fire", "Burning", 2)):
        text = f"model: {model}\nsize: 64\nevents: {{step: 1, fill: {{at: [1, 2], size: 2x1, value: {value}}}}}"
        world = ferment.load(written(tmp_path, text))
        world.step()
        assert world.cells((1, 2, 2, 1)).tolist() == [[expected] * 2]


@pytest.mark.parametrize("suffix", [".yaml", ".json"])
def test_a_saved_scenario_keeps_its_events(suffix, tmp_path):
    path = scenario(tmp_path, "revolution")
    write_scenario(parse_scenario(path.read_bytes(), path), tmp_path / f"again{suffix}")
    world = ferment.load(tmp_path / f"again{suffix}")
    world.step(10)
    assert whole_state(world) == by_hand(tmp_path, "revolution", 10)
    assert world._simulation.script.events[0].note == "Größe <b>"


def test_a_file_of_events_adds_to_any_source(tmp_path):
    events = json.loads(scenario(tmp_path, "life").read_text())["events"]
    path = written(tmp_path, json.dumps({"events": events}))
    plain = scenario(tmp_path, "life", with_events=False)
    cli("run", plain, "--steps", 3, "--out", tmp_path / "early.ferment")
    cli("run", tmp_path / "early.ferment", "--events", path, "--steps", 9, "--out", tmp_path / "late.ferment")
    assert whole_state(ferment.load(tmp_path / "late.ferment")) == by_hand(tmp_path, "life", 12)
    result = cli("run", tmp_path / "late.ferment", "--events", path, "--steps", 1)
    assert (result.status, "step 5 is past, as this world starts at generation 12" in result.err) == (2, True)


def test_cells_keep_their_place_in_the_pattern_when_the_grid_is_resized(tmp_path):
    text = "size: 11x9\ncells: OO OO\nevents: {step: 1, cells: {at: [1, 1], picture: O}}"
    worlds = [ferment.load(written(tmp_path, text)) for _ in range(2)]
    worlds[1]._simulation.apply(Resize(Size(31, 19), Topology.TORUS))
    places = []
    for world in worlds:
        world.step()
        found = np.argwhere(world.cells())
        places.append((found - found[0]).tolist())
    assert places[0] == places[1] and len(places[0]) == 5


def test_a_repeat_before_the_last_event_identifies_nothing(tmp_path):
    text = "cells: OO OO\nevents: {step: 30, set: {rule: B3/S}}"
    assert json.loads(cli("identify", written(tmp_path, text), "--json").out)["kind"] == "dies"


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        ("{note: Look.}", "needs a step"),
        ("{step: -1, note: Look.}", "from 0 to"),
        ("{step: 1.5, note: Look.}", "whole number"),
        ("{step: 1}", "does nothing"),
        ("{step: 1, sight: 2}", 'Put it under "set:"'),
        ("{step: 1, set: {sihgt: 2}}", 'mean "sight"'),
        ("{step: 1, set: {sight: 9}}", "from 1 to 8"),
        ("{step: 1, set: {white_density: 0.5}}", "belongs to the start"),
        ("{step: 1, set: {size: 30}}", "cannot change the size"),
        ("{step: 1, cells: {at: [23, 0], picture: RR}}", "do not fit on the 24x24 grid"),
        ("{step: 1, cells: {picture: ...}}", 'To erase, use "fill"'),
        ("{step: 1, fill: {value: 1}}", "needs a size"),
        ("{step: 1, fill: {size: 2, value: 4}}", "no value of kind"),
        ("{step: 1, fill: {size: 9999}}", "pass the limit"),
        ("{step: 1, note: " + "x" * 501 + "}", "limit is 500"),
    ],
)
def test_a_bad_event_is_refused_with_its_line_before_the_first_step(event, cause, tmp_path):
    path = written(tmp_path, f"model: revolution\nsize: 24\ntopology: plane\nevents:\n  - {event}\n")
    result = cli("run", path, "--steps", 0, "--engine", "reference")
    assert (result.status, "story.yaml, line 5: " in result.err, cause in result.err) == (2, True, True), result.err


def test_an_event_is_checked_under_the_rule_that_earlier_ones_leave(tmp_path):
    text = "size: 20\nparameters: {rule: 345/2/4}\nevents:\n- {step: 2, fill: {size: 1, value: 3}}\n"
    ferment.load(written(tmp_path, text))
    with pytest.raises(ferment.FermentError, match="line 4: .* no value of"):
        ferment.load(written(tmp_path, text + "- {step: 1, set: {rule: Life}}"))


def test_an_event_that_can_no_longer_land_says_so_and_the_world_goes_on(tmp_path):
    text = "size: 20\nparameters: {rule: 345/2/4}\nevents: {step: 2, fill: {size: 1, value: 3}}\n"
    world = ferment.load(written(tmp_path, text))
    world.set(rule="Life")
    with pytest.raises(ferment.FermentError, match="paints state 3"):
        world.step(5)
    assert world.generation == 2
    world.step()
    assert world.generation == 3
