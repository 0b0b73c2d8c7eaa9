"""No drawing is lost unless the user says so."""

import math

import pytest

import ferment
from ferment.app.loop.reloading import Reloader
from ferment.app.state.disk.autosave import autosaved_drawings, take_offered
from ferment.app.state.disk.files import state_folder
from ferment.core.simulation.edits import Fill, Scatter
from ferment.formats.files import parse_pattern
from ferment.geometry.grid import Box
from tests.app.sessions import cells_of, draw, editor_on, in_file, lose_history
from tests.support import edit_file

MINE = "x = 3, y = 1, rule = B3/S23:T41,33\n3o!\n"


def blank(**options):
    return editor_on(size=(41, 33), density=0, **options).session


def step_by(session, generations):
    session.simulation.step(generations)
    session.timeline.stepped(0)


def rewind(session, generation):
    session.playback.go_to_generation(generation)
    session.playback.finish_pending()


def undo(session):
    session.playback.undo()
    session.playback.finish_pending()


def at_risk(session):
    found = []
    for each in session.unsaved.at_risk():
        with each.world() as world:
            found.append(ferment.World(world).cells().tolist())
    return found


REPLACEMENTS = {
    "open": lambda session: session.starts.open("glider"),
    "another model": lambda session: session.starts.open("scattered"),
    "paste": lambda session: session.starts.open_pattern(parse_pattern(b"3o!", "text")),
    "clear": lambda session: session.starts.clear(),
    "randomize": lambda session: session.starts.randomize(),
    "reset": lambda session: session.starts.reset(),
}


def test_a_world_that_was_only_run_or_has_been_saved_needs_no_question(tmp_path):
    session = editor_on(size=31).session
    step_by(session, 3)
    session.edits.configure(rule="B36/S23")
    session.starts.randomize()
    assert at_risk(session) == []
    draw(session)
    undo(session)
    assert at_risk(session) == []
    session.playback.redo()
    session.playback.finish_pending()
    assert at_risk(session) == [cells_of(session)]
    session.files.save(tmp_path / "mine.rle")
    step_by(session, 3)
    session.starts.reset()
    done = []
    session.unsaved.before_quitting(lambda: done.append("quit"))
    assert (done, session.unsaved.question, autosaved_drawings()) == (["quit"], None, [])


@pytest.mark.parametrize("how", REPLACEMENTS)
def test_a_drawing_that_only_undo_holds_is_asked_about_on_quitting(how, tmp_path):
    session = blank()
    step_by(session, 2)
    drawn = draw(session)
    step_by(session, 7)
    REPLACEMENTS[how](session)
    assert (session.unsaved.question, session.simulation.generation) == (None, 0)
    session.unsaved.before_quitting(pytest.fail)
    [only] = session.unsaved.at_risk()
    only.save(tmp_path / "saved.ferment")
    assert (in_file(tmp_path / "saved.ferment"), only.generation, at_risk(session)) == (drawn, 2, [])


WIPES = {
    "fewer states": lambda session: session.edits.configure(rule="Life"),
    "delete all": lambda session: session.edits.apply(Fill((session.simulation.extents.frame,), 0)),
    "fill all": lambda session: session.edits.apply(
        Scatter(session.simulation.extents.frame, 1, session.simulation.parameters)
    ),
}


@pytest.mark.parametrize("how", [*REPLACEMENTS, *WIPES])
def test_with_no_history_each_replacement_waits_for_the_answer(how):
    replace = (REPLACEMENTS | WIPES)[how]
    session = blank(rule="23/3/4")
    lose_history(session)
    step_by(session, 2)
    drawn, before = draw(session), session.timeline.segment
    replace(session)
    assert at_risk(session) == [drawn]
    session.unsaved.cancel()
    assert session.timeline.segment is before and cells_of(session) == drawn
    replace(session)
    session.unsaved.proceed()
    assert session.timeline.segment is not before and not session.unsaved.question


def test_giving_up_a_drawing_for_a_world_that_cannot_be_made_loses_nothing(tmp_path):
    (path := tmp_path / "mine.rle").write_text(MINE)
    session = blank()
    lose_history(session)
    drawn = draw(session)
    session.starts.open(path)
    path.unlink()
    session.unsaved.proceed()
    assert "error" in session.notices.shown and at_risk(session) == [drawn]


@pytest.mark.parametrize("has_history", [True, False])
def test_reset_carries_a_drawing_over(has_history):
    session = blank()
    if not has_history:
        lose_history(session)
    drawn = draw(session)
    for _ in range(2):
        step_by(session, 4)
        session.starts.reset()
    assert (at_risk(session), session.unsaved.question, autosaved_drawings()) == ([drawn], None, [])
    drawn = draw(session, 20)
    assert at_risk(session) == [drawn]


def test_reset_onto_a_scenarios_new_grid_does_not_count_as_carrying_it_over(tmp_path):
    (path := tmp_path / "mine.yaml").write_text("model: life\nsize: 41\ntopology: plane\nstart: empty\n")
    session = editor_on(path).session
    reloader = Reloader(session)
    drawn = draw(session, 30)
    edit_file(path, "41", "9")
    assert reloader.poll()
    session.starts.reset()
    assert (len(cells_of(session)), at_risk(session)) == (9, [drawn])


def test_it_is_saved_with_the_rule_that_was_chosen_after_drawing():
    session = blank()
    draw(session)
    session.edits.configure(rule="B36/S23")
    step_by(session, 3)
    session.edits.configure(rule="B2/S")
    with session.unsaved.at_risk()[0].world() as world:
        assert (world.generation, world.parameters.rule) == (0, "B36/S23")


def test_a_format_that_leaves_marks_out_does_not_count_as_saving(tmp_path):
    session = blank(rule="LifeHistory")
    draw(session)
    with pytest.warns(ferment.FermentWarning, match="marks"):
        session.files.save(tmp_path / "mine.cells")
    assert session.unsaved.at_risk()
    session.files.save(tmp_path / "mine.rle")
    assert not session.unsaved.at_risk()


@pytest.mark.parametrize("generations", [0, 2])
def test_the_question_takes_no_format_that_leaves_marks_out(generations, tmp_path):
    session = blank(rule="LifeHistory")
    drawn = draw(session)
    step_by(session, generations)
    with pytest.raises(ferment.FermentError, match="would leave out part of the drawing"):
        session.unsaved.at_risk()[0].save(tmp_path / "mine.cells")
    assert at_risk(session) == [drawn] and not (tmp_path / "mine.cells").exists()


@pytest.mark.parametrize("bring_back", [undo, REPLACEMENTS["reset"]])
def test_a_drawing_that_a_later_save_has_replaced_is_unsaved_once_it_is_back(bring_back, tmp_path):
    session = blank()
    drawn = draw(session)
    session.files.save(tmp_path / "mine.rle")
    step_by(session, 2)
    draw(session, 20)
    session.files.save(tmp_path / "mine.rle")
    assert at_risk(session) == []
    bring_back(session)
    assert at_risk(session) == [drawn]


def test_undoing_a_stroke_and_drawing_another_keeps_no_file():
    session = blank()
    draw(session)
    undo(session)
    drawn = draw(session, 20)
    assert (at_risk(session), autosaved_drawings()) == ([drawn], [])


@pytest.mark.parametrize("then", [lambda session: step_by(session, 9), draw, REPLACEMENTS["clear"]])
def test_a_drawing_in_a_future_that_is_dropped_is_kept_in_a_file(then):
    session = editor_on(size=(41, 33)).session
    step_by(session, 6)
    drawn = draw(session, 20)
    step_by(session, 3)
    rewind(session, 2)
    assert at_risk(session) == [drawn]
    then(session)
    [path] = autosaved_drawings()
    notice = session.notices.shown["autosave"]
    assert str(path) in notice.text
    notice.button.action()
    assert (cells_of(session), session.simulation.generation) == (drawn, 6)


def test_a_drawing_in_a_past_that_is_dropped_is_kept_in_a_file():
    session = blank()
    session.timeline.budget = 8 << 20
    drawn = draw(session)
    session.simulation.step(5)
    session.timeline.stepped(math.inf)  # a checkpoint, at which the past is cut first
    for _ in range(6):
        session.starts.clear()
        assert [*at_risk(session), *map(in_file, autosaved_drawings())] == [drawn]
    assert not at_risk(session)


def test_a_world_that_outgrows_history_keeps_its_drawing_as_it_was_drawn():
    session = blank()
    drawn = draw(session)
    session.timeline.budget = 4
    step_by(session, 5)
    step_by(session, 5)
    assert ([in_file(path) for path in autosaved_drawings()], at_risk(session)) == ([drawn], [cells_of(session)])


def test_a_world_that_is_too_large_for_history_does_not_take_the_last_one_with_it():
    session = blank()
    drawn = draw(session)
    session.timeline.budget = 4 * session.simulation.reader.state_bytes
    session.starts.start(editor_on(size=99).session.spec)
    assert session.timeline.too_large and [in_file(path) for path in autosaved_drawings()] == [drawn]


def test_before_an_edited_shader_ends_history_it_is_replayed_with_the_old_one(shader_copies):
    session = editor_on(size=(41, 33), engine="gpu", shaders=shader_copies).session
    step_by(session, 3)
    drawn = draw(session)
    session.timeline._checkpoints.thin_out(0)
    session.starts.clear()
    edit_file(shader_copies / "life/step.frag", "apply_rule(above, alive, below)", "~alive")
    assert Reloader(session).poll()
    assert [in_file(path) for path in autosaved_drawings()] == [drawn]


def test_one_that_no_file_can_take_is_held_until_quitting(tmp_path):
    state_folder().write_text("not a folder")
    session = blank()
    drawn = draw(session)
    session.starts.clear()
    session.timeline.forget()
    assert "Quitting will offer to save it" in session.notices.shown["autosave"].text
    session.unsaved.at_risk()[0].save(tmp_path / "saved.ferment")
    assert (in_file(tmp_path / "saved.ferment"), at_risk(session)) == (drawn, [])


def test_closing_with_no_question_keeps_every_drawing_and_offers_them_once():
    session = blank()
    first = draw(session)
    session.starts.clear()
    session.edits.apply(Fill((Box(1, 1, 2, 2),), 1))
    with pytest.warns(ferment.FermentWarning, match="is kept in") as told:
        session.unsaved.autosave_all()
    paths = take_offered()
    assert sorted(map(in_file, paths)) == sorted([first, cells_of(session)])
    assert all(any(str(path) in str(each.message) for each in told) for path in paths)
    assert (take_offered(), autosaved_drawings()) == ([], paths)
