import json
from random import Random

import numpy as np
import pytest

from ferment.app.input.editor import Editor
from ferment.app.life.census import COUNTING, LiveCensus
from ferment.app.life.explorer import BEHAVIOURS, RuleExplorer, behaviour_of
from ferment.app.life.favourites import canonical_rule
from ferment.app.state.session import Session
from ferment.app.state.settings import Settings, load_settings, save_settings, settings_path
from ferment.core.simulation.edits import Paint
from ferment.models.life.rules.notation import parse_rule, rule_text
from ferment.models.life.rules.variations import neighbours, random_rules
from ferment.util.work import finish
from tests.app.window_process import in_window
from tests.models.life.families import FAMILIES, random_rule
from tests.support import spec


def test_neighbours_are_one_change_away():
    texts = [rule_text(rule) for rule in neighbours(parse_rule("Life"))]
    assert (len(texts), {"B36/S23", "B/S23", "B03/S23", "B3/S238", "23/3/3"} <= set(texts)) == (19, True)
    assert len(neighbours(parse_rule("tlife"))) == 2 * 51 + 1
    assert "R5,C0,M1,S34..59,B34..45,NM" in map(rule_text, neighbours(parse_rule("Bugs")))


@pytest.mark.parametrize("family", FAMILIES)
def test_every_rule_on_offer_can_be_adopted(family):
    random = np.random.default_rng(FAMILIES.index(family))
    for _ in range(5):
        rule = parse_rule(random_rule(family, random))
        drawn = random_rules(rule, 10, Random(1))
        assert {(each.states, each.range) for each in drawn} == {(rule.states, rule.range)}
        for each in (*neighbours(rule), *drawn):
            read = parse_rule(rule_text(each))
            assert (read.states, read.larger and 0 in read.birth) == (each.states, False)


def test_behaviours():
    ash = np.eye(20, dtype=np.uint8)
    pairs = [(ash, ash[::-1]), (ash, ash), (ash, 1 - ash), (0 * ash, 0 * ash), (ash | 1, ash | 1)]
    assert [behaviour_of(*pair)[0] for pair in pairs] == [*BEHAVIOURS, "dies"]


def test_a_favourite_that_is_no_rule_is_named():
    save_settings(Settings())
    settings_path().write_text(json.dumps({"version": 3, "favourites": ["HighLife"]}))
    assert load_settings(canonical_rule).favourites == ["B36/S23"]
    settings_path().write_text(json.dumps({"version": 3, "favourites": ["B9/S"]}))
    with pytest.warns(UserWarning, match="favourites: 0: .*at most 8 neighbours"):
        assert load_settings(canonical_rule).favourites == []


def census_of(session):
    return LiveCensus(
        session.timeline, session.playback, session.viewpoint, session.notices, session.jobs, Editor(session).selection
    )


def test_the_census_follows_edits_and_marks_nothing_stale():
    session = Session(spec("block"))
    census = census_of(session)

    def count():
        census.update(dragging=False)
        finish(session.jobs.pop(COUNTING))
        census.update(dragging=False)
        return {code: len(found) for code, found in census.objects.items()}

    census.find("xs4_33")
    assert (count(), census.highlighted) == ({"xs4_33": 1}, session.simulation.bounds)
    session.edits.apply(Paint(500, 300, np.ones((1, 3), np.uint8)))
    assert census.highlighted is None
    census.find("xp2_7")
    assert (count(), census.highlighted) == ({"xp2_7": 1, "xs4_33": 1}, (500, 300, 3, 1))


@pytest.mark.parametrize(
    "ask",
    [
        lambda census, explorer: census.update(dragging=False),
        lambda census, explorer: census.toggle_settling(),
        lambda census, explorer: (explorer.choose("Favourites"), explorer.update()),
    ],
)
def test_a_job_survives_another_model_being_opened_before_it_starts(ask):
    session = Session(spec("block"))
    census = census_of(session)
    ask(census, RuleExplorer(session.timeline, session.starts, session.jobs, ["B2/S"]))
    session.starts.open("forest-fire")
    (job,) = session.jobs.values()
    finish(job)
    assert (census.objects, session.pacer.fast_forward) == ({}, None)


@in_window
def test_the_explorer_and_the_census(window, folder):
    session = window.open("life", size=(97, 65), seed=1)
    explorer = session.sidebar.panels["explorer"].explorer
    window.click("Explore rules")
    window.until(lambda: explorer.candidates)
    behaviours = {each.rule: each.behaviour for each in explorer.candidates}
    assert [behaviours[rule] for rule in ("B36/S23", "B/S23", "B23/S23", "B3/S3")] == list(BEHAVIOURS)
    assert list(behaviours.values()) == sorted(behaviours.values(), key=BEHAVIOURS.index)
    window.process_input()
    left, top, right, bottom = map(int, window.places["rule B36/S23"])
    before = window.screenshot()[top:bottom, left:right].copy()
    shown = explorer.cells
    window.until(lambda: explorer.cells is not shown)
    assert not np.array_equal(window.screenshot()[top:bottom, left:right], before)

    window.click("star B36/S23")
    assert load_settings().favourites == ["B36/S23"]
    window.click("rule B36/S23")
    assert window.world.parameters["rule"] == "B36/S23"
    window.until(lambda: explorer.candidates[0].rule == "B36/S23")
    window.key("ctrl+z")
    assert window.world.parameters["rule"] == "B3/S23"
    window.click("Favourites##explorer")
    window.until(lambda: [each.rule for each in explorer.candidates] == ["B36/S23"])
    window.click("Random##explorer")
    window.until(lambda: len(explorer.candidates) == 60)
    assert explorer.candidates[0].behaviour == "lively"

    session.starts.open("glider")
    window.key("k")
    window.world.paint(40, -30, [[1, 1], [1, 0]])
    window.click("###settle")
    window.until(lambda: window.shows("2 objects at generation 60."))
    for code, place in (("xs4_33", (41, -29)), ("xq4_153", (16, 16))):
        window.click(f"##object {code}")
        assert np.allclose((session.camera.x, session.camera.y), place, atol=1.5)
    window.click("###settle")
    window.until(lambda: window.shows("It has settled already."))
    assert window.world.generation == 60
    session.starts.open("forest-fire")
    window.key("v")
    assert (session.sidebar.shown, window.shows("The explorer does not work with")) == (None, True)
