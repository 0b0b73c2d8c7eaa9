"""An event's cells keep their marks, as a scenario's starting cells do."""

import csv

import pytest

import ferment
from ferment.formats.documents.scenario import write_scenario
from ferment.sources import to_scenario
from tests.models.life.test_history import marks_of
from tests.support import cli, spec

HEAD = "size: 16\nstart: empty\nseed: 1\n"
DOOMED_BLOCK = "x = 3, y = 2, rule = LifeHistory\\n2AF$2A!"  # the wall kills it


def scenario(folder, text, name="w.yaml"):
    (folder / name).write_text(HEAD + text)
    return folder / name


def field_after(source, steps, **options):
    world = ferment.load(source, **{"engine": "reference", **options})
    world.step(steps)
    return world.field("history", (0, 0, 16, 16)).tolist()


@pytest.mark.parametrize(
    ("rule", "piece"),
    [
        ("LifeHistory", 'at: [2, 2], rle: "2AF$2A!"'),
        ("LifeHistory", 'at: [0, 0], rle: "D$.F2A$2.2A!"'),  # marks across the seams
        ("LifeHistory", 'rle: "4D$3.3A!"'),
        ("LifeHistory", 'at: [3, 3], rle: "$2.F.D!"'),
        ("LifeHistory", 'at: [3, 3], rle: "3I$P!"'),
        ("Life", f'at: [2, 2], rle: "{DOOMED_BLOCK}"'),
        ("Life", 'at: [2, 2], rle: "x = 3, y = 2, rule = LifeSuper\\n3Q$X!"'),
    ],
)
def test_a_piece_lands_as_it_would_at_the_start(rule, piece, engine, tmp_path):
    parameters = f"parameters: {{rule: {rule}}}\n"
    wanted = field_after(scenario(tmp_path, f"{parameters}cells: {{{piece}}}", "start.yaml"), 3)
    assert max(map(max, wanted)) > 2
    path = scenario(tmp_path, f"{parameters}events: {{step: 2, cells: {{{piece}}}}}")
    ferment.load(path, engine=engine).save(tmp_path / "early.ferment")
    write_scenario(to_scenario(spec(path)), tmp_path / "again.yaml")
    for name in ("w.yaml", "early.ferment", "again.yaml"):
        assert field_after(tmp_path / name, 5, engine=engine) == wanted


def test_a_fill_may_be_of_any_mark_from_the_event_that_asks_for_them_on(tmp_path):
    path = scenario(
        tmp_path,
        "events:\n- {step: 1, set: {rule: Life Super}, fill: {at: [1, 1], size: 3x1, value: wall}}\n"
        "- {step: 2, fill: [{at: [1, 4], size: 3x1, value: 18}, {at: [3, 0], size: 1x9}]}",
    )
    write_scenario(to_scenario(spec(path)), tmp_path / "again.yaml")
    for each in (path, tmp_path / "again.yaml"):
        world = ferment.load(each, engine="reference")
        world.step(2)
        assert marks_of(world).tolist() == [[6, 6], [0, 0], [0, 0], [18, 18]]
    with pytest.raises(ferment.FermentError, match=r'line 5: .*"7" is no value of history. It takes 0 to 6'):
        ferment.load(
            scenario(tmp_path, "parameters: {rule: LifeHistory}\nevents: {step: 1, fill: {size: 2, value: 7}}")
        )


def test_a_rule_that_can_keep_no_marks_gets_the_live_cells(tmp_path):
    path = scenario(tmp_path, f'events: {{step: 1, cells: {{rle: "{DOOMED_BLOCK}"}}}}')
    world = ferment.load(path, rule="23/3/3", engine="reference")
    with pytest.warns(ferment.FermentWarning, match="line 4: 23/3/3 cannot keep"):
        world.step(5)
    assert world.stats()["population"] == 4


def test_walls_in_a_file_of_events_outlast_a_checkpoint(tmp_path):
    (tmp_path / "events.yaml").write_text(f'events: {{step: 6, cells: {{at: [2, 2], rle: "{DOOMED_BLOCK}"}}}}')
    run = "run", scenario(tmp_path, ""), "--events", tmp_path / "events.yaml", "--checkpoint", tmp_path / "c.ferment"
    assert cli(*run, "--steps", 3).status == 0
    assert cli(*run, "--steps", 12, "--out", tmp_path / "end.rle").status == 0
    assert (tmp_path / "end.rle").read_text().split()[-1] == "2BF$2B!"


def test_a_sweeps_point_has_its_walls(tmp_path):
    scenario(tmp_path, "")
    points = [f'- {{events: {{step: 1, cells: {{rle: "{rle}"}}}}}}\n' for rle in ("2o$2o!", DOOMED_BLOCK)]
    (tmp_path / "sweep.yaml").write_text("source: w.yaml\nsteps: 6\nreplicates: 1\npoints:\n" + "".join(points))
    assert cli("sweep", tmp_path / "sweep.yaml", "--out", tmp_path / "out", "--workers", 1).status == 0
    with (tmp_path / "out" / "runs.csv").open() as rows:
        assert [row["final_population"] for row in csv.DictReader(rows)] == ["4", "0"]
