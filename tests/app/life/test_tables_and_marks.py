"""Rule tables, History and twisted grids in the real window."""

import pytest

from ferment.app.input.editor import Editor
from ferment.app.state.session import Session
from ferment.formats.files import parse_pattern
from ferment.gl.shaders import Shaders
from ferment.study.verify import check_sample
from tests.app.window_process import in_window
from tests.models.life.tables import SPREADING
from tests.support import edit_file, spec


@in_window
def test_a_table_has_brushes_and_is_reloaded(window, folder):
    (table := folder / "Spreading.rule").write_text(SPREADING + "@NAMES\n1 seed\n2 shoot\n")
    (folder / "dot.rle").write_text("x = 1, y = 1, rule = Spreading:P21,15\nA!")
    window.open(folder / "dot.rle")
    assert window.shows("3 states, and 4 neighbours")
    window.click("Shoot##brush")
    window.click_at(*window.pixel(7, 7))
    window.move(*window.pixel(7, 7))
    window.until(lambda: window.shows("Shoot: becomes seed"))

    edit_file(table, "010002", "010009")
    window.until(lambda: window.shows("line 6: there is no state 9"))
    edit_file(table, "010009", "010001")
    window.until(lambda: window.shows("Reloaded Spreading.rule"))
    window.click("Step")
    assert window.world.cells((7, 7, 5, 1)).tolist() == [[1, 0, 1, 1, 1]]

    window.type_rule("wireworld")
    window.until(lambda: window.world.parameters["rule"] == "WireWorld")
    window.key("v")
    window.until(lambda: window.session.sidebar.panels["explorer"].explorer.candidates)
    window.type_rule("Spreading")
    window.until(lambda: window.world.parameters["rule"] == "Spreading")


@in_window
def test_marks_are_painted_copied_and_undone(window, folder):
    (folder / "marked.rle").write_text("x = 9, y = 6, rule = LifeHistory\nD7.B$3.A$4.C$2.E2A2$F!")
    window.open(folder / "marked.rle")
    window.choose("##brush", "Wall")
    window.click_at(*window.pixel(8, 5))
    marks = window.world.field("history", (0, 0, 9, 6))
    assert marks[5].tolist() == [6, 0, 0, 0, 0, 0, 0, 0, 6]
    window.key("ctrl+a", "ctrl+c", "Delete")
    assert not window.world.field("history", (0, 0, 9, 6)).any()
    window.key("ctrl+v")
    window.click_at(*window.pixel(4, 3))
    assert window.world.field("history", (0, 0, 9, 6)).tolist() == marks.tolist()

    window.type_rule("/2/3")
    window.until(lambda: window.shows("cannot keep the field history"))
    window.key("ctrl+z")
    assert window.world.field("history", (0, 0, 9, 6)).tolist() == marks.tolist()


@in_window
def test_the_world_tab_joins_the_edges_in_other_ways(window, folder):
    session = window.open("glider", size=(40, 30))
    window.click("World")
    for title, name in (("Klein bottle, y mirrored", "klein-y"), ("Tube along x", "tube-x"), ("Sphere", "sphere")):
        window.choose("##topology", title)
        window.click("Step")
        assert (session.simulation.topology, window.world.stats()["population"]) == (name, 5)
    window.choose("##topology", "Torus, shifted along x")
    window.type("##shift", "-7")
    assert session.simulation.topology == "torus-x-7"


def test_a_pasted_pattern_keeps_its_marks_through_phases_and_turns():
    session = Session(spec("life", size=20, density=0))
    editor = Editor(session)
    pattern = parse_pattern(b"x = 7, y = 3, rule = LifeSuper\n6.F$3Q3.X$6.D!", "the clipboard")
    editor.paste.hold(pattern)
    editor.paste.advance()
    editor.paste.click(10, 10)
    placed = [[17, 0, 0, 0, 0, 6], [17, 0, 0, 0, 0, 0], [17, 0, 0, 0, 0, 4]]  # the wall has erased the label

    def marks():
        return session.simulation.reader.as_saved(session.simulation.extents.occupied).tolist()

    assert marks() == placed
    editor.selection.set(session.simulation.extents.occupied)
    editor.selection.turn("left to right")
    assert marks() == [row[::-1] for row in placed]
    assert editor.selection.as_rle().split()[-2:] == ["LifeSuper", "F4.Q$5.Q$D4.Q!"]
    for _ in range(2):
        session.playback.undo()
        session.playback.finish_pending()
    assert session.simulation.model.stored_names == ("state",)

    session.edits.configure(rule="/2/3")  # which can keep no marks, so the pattern opens on its own
    editor.paste.hold(pattern)
    assert marks() == [[0] * 6 + [6], [17] * 3 + [0] * 3 + [24], [0] * 6 + [4]]


def test_reset_keeps_to_the_rule_and_the_marks_that_run_now():
    session = Session(spec("brain-ship"))
    session.edits.configure(rule="LifeHistory")
    session.starts.reset()
    assert (session.simulation.model.stored_names, session.simulation.stats()["population"]) == (
        ("state", "history"),
        2,
    )


@pytest.mark.parametrize("topology", ["sphere", "klein-x+1", "tube-y"])
def test_the_check_against_the_reference_finds_a_size_for_any_grid(topology):
    chosen = spec("life", size=10, topology=topology)
    assert not any(check_sample(chosen.model, chosen.setup, Shaders()))
