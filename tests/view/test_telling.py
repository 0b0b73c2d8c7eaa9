import pytest

import ferment
from ferment.formats.patterns.viewer_script import Label, read_script, without_scripts
from ferment.sources import Options, from_source, viewer_script_of
from ferment.view.prose import opening, paragraphs
from ferment.view.telling import notes_of, sentence_of
from ferment.world import simulation_of

GLIDER = "x = 3, y = 3\nbo$2bo$3o!\n"


def told(text):
    simulation = simulation_of(ferment.load(text))
    return sentence_of(simulation), notes_of(simulation)


@pytest.mark.parametrize(
    ("lines", "count"),
    [
        (["A true period 30 glider gun. It was the first known gun, and", "The first of its kind."], 1),
        (["It was found by hand in 1970, by R. K.", "", "It is the smallest spaceship that there is in Life."], 2),
        (["It runs for a very long time before it comes to rest.", "Found in 1986.", "It has nine cells."], 2),
        (["These are the reactions that it needs in order to work:", "- a kickback", "- an eater"], 3),
        (["These are the times at which each of the ships appears", "T =   63: LWSS", "T =   99: MWSS"], 3),
        (["It is described at greater length on this page of the wiki", "https://example.org/wiki/Glider"], 2),
        (["p416 2c/5 spaceship gun: Dave Greene, 11 Apr 2003", "64 p416 guns driving 60 glider inserters"], 2),
        (["p90 gun", "found by hand"], 2),
    ],
)
def test_lines_are_joined_only_where_they_were_wrapped(lines, count):
    found = paragraphs(lines)
    assert len(found) == count and " ".join(found) == " ".join(filter(None, lines))


def test_the_first_sentence():
    assert opening("Found by J. H. Conway in 1970. It is small.", 60) == "Found by J. H. Conway in 1970."
    assert opening("word " * 50, 22) == "word word word word…"


def test_commands_are_not_told_and_the_author_comes_last():
    comments = '#N Glider\n#O Guy\n#C [[ ZOOM 8\n#C LABEL 0 0 8 "a ]] b" ]] It flies. See [[glider]].\n'
    assert told(f"{comments}{GLIDER}[[ GPS 5 ]]") == ("It flies. See [[glider]].", "It flies. See [[glider]].\nGuy")


def test_a_world_that_says_nothing_has_its_models_sentence():
    assert told(GLIDER) == ("Each cell lives or dies by how many of its neighbours are alive.", "")
    assert told("ink-in-water")[0] == "Three jets push ink into water, which cannot be squeezed, and so has to curl."


@pytest.mark.parametrize(
    ("commands", "values", "rate"),
    [
        ("ZOOM 8 X -3.5 Y 2 THEME Book", {"ZOOM": 8, "X": -3.5, "Y": 2}, None),
        ("Z -4 GPS 10 STEP 3", {"ZOOM": 0.25, "GPS": 10, "STEP": 3}, 30),
        ("ZOOM 1/2 STEP 2", {"ZOOM": 0.5, "STEP": 2}, 120),
        ('ZOOM 4 "Go to X 5" T 100 ZOOM 9 X 7', {"ZOOM": 4}, None),
    ],
)
def test_the_first_view_and_the_speed(commands, values, rate):
    script = read_script(f"X 99 [[ {commands} ]] Y 99")
    assert (script.values, script.rate, script.faults) == (values, rate, [])


@pytest.mark.parametrize("commands", ["ZOOM big", "ZOOM 0", "ZOOM 1/0", "GPS 0", "STEP 1e9", "X nan", "Y", "LABEL 1 2"])
def test_a_bad_command_is_named_and_ignored(commands):
    script = read_script(f"[[ {commands} ]]")
    assert (script.values, script.labels) == ({}, []) and script.faults[0].startswith(commands.split()[0])


def test_labels():
    commands = r'[[ LABEL 1 2 8 "a\nb" LABELT 5 9 0 LABEL 3 4 -2 FIXED "c d" LABELT ALL LABEL 0 0 1 "e"'
    assert read_script(commands).labels == [
        Label(1, 2, 8, "a\nb"),
        Label(3, 4, 0.5, "c d", (5, 9)),
        Label(0, 0, 1, "e"),
    ]
    assert without_scripts(f"words {commands}") == "words "


def test_places_are_those_of_the_world():
    text = f'#CXRLE Pos=100,-50\n#C [[ X 4 LABEL 2 1 8 "nose" ]]\n{GLIDER}'
    script = viewer_script_of(from_source(text, Options()))
    assert (script.values, script.labels[0][:2]) == ({"X": 105, "Y": -49}, (102.5, -48.5))
