"""Opening other people's patterns, and studying a part of one."""

from pathlib import Path
from unittest.mock import patch

from ferment.app.state.settings import stored_rule_folders
from ferment.sources import Options, from_source
from tests.app.window_process import in_window
from tests.formats.test_archives import zipped
from tests.support import cli

BLINKER_AND_GLIDER = "x = 12, y = 3, rule = B3/S23\n3o7bo$11bo$9b3o!\n"
TABLE = "@RULE {}\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n010001\n"


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)


@in_window
def test_identify_and_the_census_take_the_selection(window, folder):
    for options in ({}, {"size": (31, 17)}):
        session = window.open(BLINKER_AND_GLIDER, **options)
        x, y, *_ = session.simulation.extents.live
        window.key("s")
        for first, last, answer in ((-1, 4, "Oscillator of period 2"), (7, 12, "Spaceship of period 4")):
            window.drag(window.pixel(x + first, y - 1), window.pixel(x + last, y + 3))
            window.click("###identify")
            window.until(lambda: window.shows(f"The selection: {answer}"))  # noqa: B023
        window.key("k")
        window.until(lambda: window.shows("1 object in the selection"))
        window.click("##object xq4_153")
        window.until(lambda: session.sidebar.panel.highlighted == (x + 9, y, 3, 3))  # noqa: B023
        window.key("Escape", "Escape")
        window.until(lambda: window.shows("2 objects at generation 0"))
        window.close()


@in_window
def test_the_open_dialog(window, folder):
    write("mine/a.rle", BLINKER_AND_GLIDER)
    write("mine/b.rle", "x = 1, y = 1\n?!")
    write("mine/c.cells", "OO\nOO")
    session = window.open("mine/a.rle")
    window.key("ctrl+o")
    window.process_input()
    assert window.shows("c.cells")
    window.key("Down")
    assert window.shows("12x3, 8 cells")
    window.key("Down", "Down", "Down")
    assert window.shows('Line 2: "?" is not a cell letter') and not session.notices.has_lasting
    window.key("Down", "Down", "Up", "Down")
    assert window.shows("2x2, 4 cells")
    window.key("Return")
    assert window.app.window.title == "c.cells – Ferment"


@in_window
def test_a_missing_table_is_located_and_its_folder_remembered(window, folder):
    for name in ("Spreading", "Turmite_1"):
        write(f"tables/{name}.rule", TABLE.format(name))
        write(f"patterns/{name}.rle", f"x = 1, y = 1, rule = {name}\no!")
    session = window.open("glider")
    for name in ("Turmite_1", "Spreading"):
        session.starts.open(f"patterns/{name}.rle")
        window.process_input()
        assert window.shows(f"it needs {name}.rule") and not window.shows("--rule")
    window.click("Locate…")
    window.process_input()
    window.type("##file name", "tables/Turmite_1.rule")
    assert window.shows("That is Turmite_1.rule, and the rule needs Spreading.rule")
    window.type("##file name", "tables/Spreading.rule")
    assert window.world.parameters["rule"] == "Spreading"
    window.app.save_on_exit()
    window.close()

    from_source("patterns/Turmite_1.rle", Options(known_rule_folders=stored_rule_folders()))  # as the command does
    window.open("glider").starts.open("patterns/Turmite_1.rle")
    assert window.world.parameters["rule"] == "Turmite_1"


@in_window
def test_an_archive_with_several_patterns_offers_a_choice(window, folder):
    files = {"a/blinker.rle": "3o!", "b.rle": "x = 1, y = 1, rule = Spreading\no!"}
    zipped("pack.zip", files | {"Spreading.rule": TABLE.format("Spreading")})
    session = window.open("glider")
    window.drop("pack.zip")
    window.process_input()
    assert window.shows("a/blinker.rle") and window.shows("3x1, 3 cells") and not window.shows("Spreading")
    window.key("Down")
    assert window.shows("1x1, 1 cell")
    window.key("Return")
    assert (window.world.parameters["rule"], window.app.window.title) == ("Spreading", "b.rle – Ferment")
    assert not session.files.can_save and session.files.folder == Path.cwd()

    window.key("ctrl+o")
    window.type("##file name", "pack.zip")
    window.process_input()
    window.key("Return")
    assert window.world.stats()["population"] == 3
    assert [path.name for path in session.files.recent] == ["blinker.rle", "b.rle"]


@in_window
def test_the_commands_options_outlast_choosing_a_pattern_and_locating_its_table(window, folder):
    zipped("pack.zip", {"a.rle": "x = 1, y = 1, rule = Spreading\no!", "b.rle": "3o!"})
    write("tables/Spreading.rule", TABLE.format("Spreading"))
    session = window.open("glider")
    with patch("ferment.app.loop.application.open_window", lambda spec, prepare: prepare(session.starts)):
        assert cli("pack.zip", "--size", "21x13").status == 0
    window.process_input()
    window.process_input()
    window.key("Return")
    window.click("Locate…")
    window.process_input()
    window.type("##file name", "tables/Spreading.rule")
    assert (window.world.parameters["rule"], window.world.bounds.size) == ("Spreading", (21, 13))


@in_window
def test_lifeviewers_commands(window, folder):
    write("shown.rle", f'#C It blinks. [[ ZOOM 7 X 3 Y -2 GPS 5 STEP 4 LABEL 1 9 7 "Blinker" ]]\n{BLINKER_AND_GLIDER}')
    write("plain.rle", f"#C [[ ZOOM 7 X 3 Y -2 GPS fast ]]\n{BLINKER_AND_GLIDER}")
    session = window.open("shown.rle")
    camera, pacer = session.camera, session.pacer
    assert (camera.x, camera.y, camera.zoom, pacer.rate, pacer.stride) == (9, -1, 7, 20, 4)
    assert window.shows("It blinks.") and not window.shows("[[") and not session.viewpoint.following

    def brightest_at_label():
        x, y = window.pixel(1, 9)
        return window.screenshot()[y - 8 : y + 8, x - 25 : x + 25].max()

    assert brightest_at_label() > 200
    session.starts.open("plain.rle")
    assert brightest_at_label() < 100 and (pacer.rate, pacer.stride) == (30, 1)
    assert window.shows('GPS "fast" is ignored')
