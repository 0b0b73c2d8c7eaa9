"""What a file holds is kept, wherever it stands, or the file is not overwritten."""

import json
import pickle
import shutil
import subprocess
from pathlib import Path

import pytest

import ferment
from ferment.formats.patterns import pattern
from tests.formats.test_headers import FADE
from tests.support import GLIDER, ROOT, cli, from_text, require

OTHER = "@RULE Other\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,0\n"
COLOURS = "@RULE Life\n@COLORS\n1 9 9 9\n"
NOTES = "My notes!\n\n\n  # Indented, with é\n#C and a comment\n"
SECOND = "#N Second\n#CXRLE Pos=5,5 Gen=9\nx = 1, y = 1, rule = B2/S\no!\n"
FORMATS = ("b.rle", "b.rle.gz", "b.mc", "b.cells", "b.lif", "b.ferment")


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def load(name, **options):
    return ferment.load(name, engine="reference", **options)


def run_onto(name, *more):
    return cli("run", name, "--steps", 2, "--engine", "reference", "--out", name, *more)


def after_the_cells(name):
    return Path(name).read_text("utf-8").partition("!\n")[2].lstrip("\n")


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("#N Glider\n#CXRLE Pos=100,200 Gen=7\nx = 3, y = 3\nbo$2bo$3o!", "B3/S23"),
        ("A post\n\n #CXRLE Pos=100,200\n#C more\n#cxrle Gen=7\nrule = 23/36\nx = 3, y = 3\nbo$2bo$3o!", "B36/S23"),
        ("x = 3, y = 3\n#CXRLE Pos=100,200 Gen=7\nbo$\n#r 23/36\n#C Oh!\n2bo$3o!", "B36/S23"),
        ("#R 1 2\n#R 23/36\n#CXRLE Pos=100,200 Gen=7\nbo$2bo$3o!", "B36/S23"),
        ("#CXRLE Pos=100,200\nx = 3, y = 3, gen = 7,\nrule = B36/S23\nbo$2bo$3o!", "B36/S23"),
        ("#N Glider #CXRLE Pos=100,200 Gen=7 #C Joined. x = 3, y = 3 bo$2bo$3o!", "B3/S23"),
        ("!Position: 100,200\n.O.\n!Rule: B36/S23\n..O\nOOO\n!Generation: 7\n", "B36/S23"),
        ("#R 23/36\n.O\n!Position: 100,200\n2.O\n!Generation: 7\n3O\n", "B36/S23"),
        ("#C Above\n#Life 1.06\n101 200\n102 201\n100 202\n101 202\n102 202\n#G 7\n#R 23/36\n", "B36/S23"),
    ],
)
def test_settings_count_wherever_they_stand(text, rule, tmp_path):
    world = from_text(tmp_path, text, engine="reference")
    facts = world.bounds, world.generation, world.parameters["rule"], world.cells().tolist()
    assert facts == ((100, 200, 3, 3), 7, rule, GLIDER.tolist())


def test_a_macrocells_rule_counts_below_its_nodes_and_its_signature_below_a_comment(tmp_path):
    world = from_text(tmp_path, "#C Above\n[M2]\n1 1 2 3 4\n2 1 0 0 0\n#R LifeHistory\n", engine="reference")
    assert world.stats()["population"] == 2


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("#CXRLE Pos=0,0\n#C\n#CXRLE Pos=4,4 Gen=7\n3o!", "line 3: this #CXRLE line contradicts"),
        ("x = 3, y = 1\n3o!\n#CXRLE Gen=7\n", 'line 3: all that follows the "!" is a note'),
        ("!Generation: 0\nOOO\n!Generation: 7\n", "line 3: the generation is already given on line 1"),
    ],
)
def test_a_setting_that_cannot_count_is_reported_and_kept(text, warning, tmp_path):
    with pytest.warns(ferment.FermentWarning, match=warning):
        world = from_text(tmp_path, text, engine="reference")
    world.save("b.rle")
    assert (world.generation, "7\n" in Path("b.rle").read_text()) == (0, True)


@pytest.mark.parametrize(
    ("rule", "tail"),
    [
        ("Life", NOTES),
        ("Life", f"{NOTES}\n{SECOND}"),
        ("Life", f"Notes\n\n{OTHER}\n{COLOURS}"),
        ("Fade", f"Notes\n\n{SECOND}\n{FADE}\n{OTHER}"),
        ("Fade", FADE.replace("\n", "\nAn example:\nx = 1, y = 1, rule = Fade\nA!\n", 1)),
    ],
    ids=range(5),
)
@pytest.mark.filterwarnings("ignore:.*a second pattern")
def test_all_that_follows_the_cells_comes_back_from_every_format(rule, tail):
    Path("a.rle").write_text(f"x = 2, y = 2, rule = {rule}\n2o$2o!\n{tail}", "utf-8")
    for name in FORMATS:
        load("a.rle").save(name)
        pickle.loads(pickle.dumps(load(name))).save("c.rle")
        assert (after_the_cells("c.rle"), load("c.rle").cells().tolist()) == (tail, [[1, 1], [1, 1]]), name
    for _ in range(2):
        assert (run_onto("a.rle").status, after_the_cells("a.rle")) == (0, tail)


def test_a_files_table_outlasts_a_change_of_rule():
    Path("a.rle").write_text(f"{FADE}\nx = 2, y = 2, rule = Fade\n2A$2A! Notes")
    assert (run_onto("a.rle", "--rule", "Life").status, after_the_cells("a.rle")) == (0, f"Notes\n\n{FADE}")
    assert json.loads(cli("info", "a.rle", "--json").out)["comments"] == ["Notes"]


@pytest.mark.parametrize("name", ["b.rle", "b.mc", "b.lif", "b.cells"])
def test_bgolly_passes_over_the_notes(name):
    Path("a.rle").write_text(f"x = 3, y = 3\nbo$2bo$3o!\n{NOTES}{OTHER}", "utf-8")
    load("a.rle").save(name)
    subprocess.run(
        [require("bgolly"), "-a", "HashLife", "-m", "4", "-o", "c.rle", name], check=True, capture_output=True
    )
    assert load("c.rle").cells().tolist() == GLIDER.tolist()


@pytest.mark.parametrize(
    ("name", "text", "kept"),
    [
        (
            "a.rle",
            "#P 4 5\nx = 2, y = 2, h = 3, rule = Life, fps = 9\n2o$\n#C Inside\n2o!\n#C After",
            "P 4 5|h = 3, fps = 9|Inside|After",
        ),
        ("a.cells", "!Above\nOO\n!Inside\nOO\n!After\n", "Above|Inside|After"),
        ("a.mc", "[M2]\n**$**$\n4 1 0 0 0\n[M2]\n*$\n", "[M2]|*$"),
        ("a.lif", "#Life 1.06\n0 0\n0 1\n1 0\n1 1\n#Life 1.06\n5 5\n", "#Life 1.06|5 5"),
    ],
)
def test_comments_among_the_cells_and_further_patterns_are_kept(name, text, kept):
    Path(name).write_text(text)
    assert run_onto(name).status == 0
    facts = json.loads(cli("info", name, "--json").out)
    assert (facts["comments"], facts["population"], facts["generation"]) == (kept.split("|"), 4, 2)


@pytest.mark.parametrize(
    ("source", "text", "out", "cause"),
    [
        ("a.txt", "size: 9\ncells: OOO\n", "a.txt", "a scenario"),
        ("a.yaml", "size: 9\ncells: {file: piece.rle}\n", "piece.rle", "a part of the SOURCE"),
        ("a.txt", FADE, "a.txt", "a rule table"),
        ("a.txt", "0 1 0\n0 0 1\n", "a.txt", "only reads (table of numbers)"),
        ("a.lif", "#Life 1.05\n***\n", "a.lif", "only reads (Life 1.05)"),
        ("a.txt", "x = 2, y = 1, rule = LifeHistory\nAB!", "a.txt", "marks"),
        ("a.mc", "[M2]\n*$\n**$\n", "a.mc", "nodes"),
        ("a.rle", "3o!\n" + "Too long. " * 20, "a.rle", "the text after its cells"),
        ("a.ferment", "checkpoint-v2.ferment", "a.ferment", "a checkpoint"),
        ("a.rle", "life-v2.ferment", "a.rle", "a snapshot"),
        ("a.txt", "model-v1.glsl", "a.txt", "a model"),
    ],
)
def test_out_refuses_to_destroy_what_it_cannot_write(source, text, out, cause, monkeypatch):
    monkeypatch.setattr(pattern, "MAX_COMMENT_TEXT", 100)
    Path("piece.rle").write_text("3o!")
    Path(source).write_text(text)
    if "\n" not in text:
        shutil.copy(ROOT / "tests/formats/released" / text, source)
    before = Path(out).read_bytes()
    result = cli("run", source, "--steps", 10**12, "--out", out)
    assert (result.status, cause in result.err.splitlines()[-1], Path(out).read_bytes()) == (2, True, before)
