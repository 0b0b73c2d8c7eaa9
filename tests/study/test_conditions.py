"""A run stops at the first generation at which its condition holds, however it is run and whatever it writes."""

import json
from pathlib import Path

import numpy as np
import pytest

import ferment
from ferment.core.model.conditions import Condition, parse_condition
from ferment.core.simulation.counts import Counts
from ferment.models import MODELS
from ferment.study.outputs.checkpoint import Checkpoints
from ferment.study.sweep.folder import open_folder
from ferment.study.sweep.public import as_arrays
from ferment.study.sweep.report.page import write_report
from ferment.study.sweep.worker import Job, perform_all
from tests.cli.test_plan import interrupted  # noqa: F401
from tests.study.sweeps import plan_of, rows_of, run_here
from tests.study.test_queued_rows import FALL, card  # noqa: F401
from tests.support import cli

FLOOD = """/* ferment
size: 8x8
topology: plane
fields:
  kind: {states: [dry, wet]}
parameters:
  spring: {type: int, default: 0, range: [0, 7], start: true}
*/
void start(inout Cell me) { if (place == ivec2(spring)) me.kind = WET; }
void update(inout Cell me) { if (count(kind, WET) > 0) me.kind = WET; }
"""
SOUP = "life --size 21x19 --seed 1"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("flood.glsl").write_text(FLOOD)


def run(words, until):
    result = cli("run", *words.split(), "--until", until, "--json")
    assert result.status == 0, result.err
    return json.loads(result.out) | {"seconds": 0}, result.err


def swept_on_gpu(plan, out):
    job = Job.of(plan, "gpu")
    with open_folder(out, plan, "gpu") as folder:
        runs = list(folder.missing())
        for each, result in zip(runs, perform_all(job, runs, lambda: False), strict=True):
            folder.add(each, result)
        folder.sort_rows()
    return folder


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("red==0", "red == 0"),
        ("  red   !=0.0 ", "red != 0"),
        ("red>-1_000", "red > -1000"),
        ("red < 1e3", "red < 1000"),
        ("stress<=1e-3", "stress <= 0.001"),
        ("stress >= 7 %", "stress >= 0.07"),
        ("seed == 18446744073709551615", "seed == 18446744073709551615"),
    ],
)
def test_numbers_are_read_as_people_type_them(text, expected):
    condition = parse_condition(text, MODELS["revolution"])
    assert str(condition) == expected and parse_condition(expected, MODELS["revolution"]) == condition


def test_a_condition_takes_arrays_and_never_holds_for_none():
    assert Condition("a", "<=", 2).test(np.arange(4)).tolist() == [True, True, True, False]
    assert [Condition("a", "!=", 2).holds({"a": value}) for value in (None, 2, 3)] == [False, False, True]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("stres > 1", 'no statistic "stres". Did you mean "stress"'),
        ("red = 0", 'Did you mean "=="'),
        ("red => 0", 'Did you mean ">="'),
        ("red < 5 and white > 2", "more than one comparison"),
        ("1 < red < 5", "more than one comparison"),
        ("outcome == regime", "outcome is text.*outcome_step"),
        ("fear_factor > 1", "is a parameter"),
        ("red < white", 'with a number.*not "white"'),
        ("red < nan", "with a number"),
        ("red < 1e999", "with a number"),
        ("red < 5%", "whole number.*means 0.05"),
        ("0 == red", "statistic first"),
        ("red <", "nor a condition"),
        ("setled", 'neither "settled"'),
        ("red == 2.5", "never 2.5"),
        ("density > 50", "at most 1.*50%"),
    ],
)
def test_a_bad_condition_is_refused_with_its_place(text, message, tmp_path):
    with pytest.raises(ferment.FermentError, match=f"line 3: .*{message}"):
        plan_of(tmp_path, f"source: revolution\nsteps: 5\nuntil: {text}\n")


def test_refusals_in_a_command_and_in_python():
    for more, message in ((["pop<1"], "--until: Life has no"), (["population<1", "--until-settled"], "not both")):
        result = cli("run", "glider", "--until", *more)
        assert (result.status, message in result.err) == (2, True), result.err
    refused = {5: "in one text", "settled": "ferment.identify", "rule == 1": "until: rule is text", "x": "is no cond"}
    for until, message in refused.items():
        with pytest.raises(ferment.FermentError, match=message):
            ferment.load("glider", engine="reference").run(5, until=until)


@pytest.mark.parametrize(("engine", "unchecked"), [("reference", 1), ("gpu", 1), ("gpu", 5), ("gpu", 32)])
@pytest.mark.parametrize(
    ("source", "options", "statistic"),
    [
        ("life", {}, "population"),
        ("life", {"topology": "open"}, "density"),
        ("forest-fire", {}, "kind_tree"),
        ("revolution", FALL, "stress"),
        ("revolution", FALL, "afraid"),
    ],
)
def test_a_world_stops_where_a_passing_condition_first_holds(source, options, statistic, engine, unchecked, on_device):
    on_device(steps_between_waits=unchecked)
    whole, world, plain = (ferment.load(source, size=(21, 23), seed=3, engine=engine, **options) for _ in range(3))
    series = whole.run(20)
    values = series[statistic].tolist()
    first = max(values.index(value) for value in values[:14])
    assert first > 3
    found = world.run(40, every=3, until=f"{statistic} == {values[first]}")
    rows = [*range(0, first, 3), first]
    assert {name: list(column) for name, column in found.items()} == {name: list(series[name][rows]) for name in series}
    plain.step(first + 2)
    world.step(2)
    assert all(np.array_equal(world.field(name), plain.field(name)) for name in world.fields)


@pytest.mark.parametrize("unchecked", [1, 32])
def test_the_start_events_outcomes_and_limits(unchecked, on_device):
    on_device(steps_between_waits=unchecked)
    result, said = run(SOUP, "population > 0")
    assert (result["generation"], result["reached"], "> 0 was met at generation 0." in said) == (0, True, True)
    result, said = run(f"{SOUP} --steps 9", "population < 0")
    assert (result["generation"], result["reached"], "not met by generation 9. --steps" in said) == (9, False, True)
    assert run(f"{SOUP} --steps 9", "generation == 9")[0]["reached"]

    Path("change.yaml").write_text("events: [{step: 6, set: {rule: B/S}}, {step: 9, set: {rule: B3/S23}}]")
    result = run(f"{SOUP} --events change.yaml", "population == 0")[0]
    assert (result["generation"], result["rule"]) == (7, "B/S")

    fall = "revolution --size 21x23 --seed 3 " + " ".join(f"--set {name}={value}" for name, value in FALL.items())
    end = run(f"{fall} --past-outcome", "outcome_step != 0")[0]
    assert 1 < end["generation"] == end["outcome_step"] < 30
    assert run(fall, "generation == 30")[0] == end | {"reached": False}
    assert run(f"{fall} --past-outcome", "generation == 30")[0]["generation"] == 30

    # The size limit comes within the same unchecked steps, but after the condition.
    assert cli("run", "r-pentomino", "--max-size", 9, "--steps", 30).status == 1
    assert run("r-pentomino --max-size 9", "population == 7")[0]["generation"] == 2


@pytest.mark.parametrize(("source", "until"), [("life", "density"), ("revolution", "red"), ("forest-fire", "invalid")])
def test_a_card_is_not_waited_for_after_each_step(source, until, card):  # noqa: F811
    world = ferment.load(source, size=(37, 23), seed=1)
    world.run(1)
    card.update(waits=0, reads=0)
    assert world.run(128, every=128, until=f"{until} < 0")["generation"].tolist() == [1, 129]
    assert card["waits"] < 20 and card["reads"] < 20, card


def test_the_quick_counts_are_used_where_they_have_the_statistic(monkeypatch):
    counted = []
    counting = Counts.counting
    monkeypatch.setattr(Counts, "counting", lambda counts: counted.append(1) or counting(counts))
    for statistic, expected in (("red", 2), ("afraid", 2 + 11)):
        counted.clear()
        ferment.revolution(size=(21, 23), seed=3).run(10, every=10, until=f"{statistic} < 0")
        assert len(counted) == expected


def test_an_invalid_cell_before_going_back_is_still_reported(on_device):
    code = "void update(inout Cell me) { me.a = generation % 10 == 2 ? uintBitsToFloat(0x7f800000u) : 0.0; }"
    Path("flicker.glsl").write_text(f"/* ferment\nsize: 5x3\nfields: {{a: {{type: float}}}}\n*/\n{code}")
    on_device(steps_between_waits=8)
    with pytest.warns(ferment.FermentWarning, match="in generation 2 a of cell") as caught:
        ferment.load("flicker.glsl").run(50, every=50, until="generation == 10")
    assert len(caught) == 1


@pytest.mark.parametrize("more", ["", "--record NAME.gif --frame 24"])
def test_outputs_and_resuming_do_not_move_the_end(more, on_device, interrupted, monkeypatch):  # noqa: F811
    monkeypatch.setattr(Checkpoints, "due", True)
    populations = ferment.life(size=(21, 19), seed=1).run(23)["population"].tolist()
    until, first = f"population=={populations[-1]}", populations.index(populations[-1])
    assert first == 23

    def words(name):
        return f"{SOUP} --every 5 --stats NAME.csv --out NAME.rle {more}".replace("NAME", name)

    expected = run(words("plain"), until)[0]
    on_device(steps_between_waits=8)
    assert run(words("card"), until)[0] == expected and expected["generation"] == first
    interrupted(11, f"{words('parts')} --checkpoint c.ferment --until {until}")
    for _ in range(2):  # the second finds it done
        assert run(f"{words('parts')} --checkpoint c.ferment", until)[0] == expected
    for path in Path().glob("plain.*"):
        assert path.read_bytes() == path.with_stem("card").read_bytes() == path.with_stem("parts").read_bytes()


def test_a_checkpoint_refuses_a_condition_that_it_has_not_checked():
    run(f"{SOUP} --checkpoint a.ferment", "generation == 3")
    cli("run", *SOUP.split(), "--steps", 3, "--checkpoint", "b.ferment")
    for name, message in (("a", 'made with --until "generation == 3"'), ("b", "made with no condition")):
        result = cli("run", *SOUP.split(), "--until", "generation == 2", "--checkpoint", f"{name}.ferment")
        assert (result.status, message in result.err) == (2, True), result.err
    assert run("a.ferment --checkpoint a.ferment", "generation == 5")[0]["generation"] == 5


@pytest.mark.parametrize("unchecked", [1, 32])
def test_a_sweep_with_a_condition(unchecked, on_device, tmp_path):
    on_device(steps_between_waits=unchecked)
    text = "source: flood.glsl\nsteps: 6\nseries: 3\nuntil: kind_dry == 0\nvary: {spring: [0, 1, 3]}\n"
    folder = swept_on_gpu(plan_of(tmp_path, text), tmp_path / "out")
    runs = as_arrays(folder)
    assert (runs["steps"].tolist(), runs["reached"].tolist()) == ([6, 6, 4], [False, True, True])
    assert runs["reached"].dtype == bool
    assert [row["generation"] for row in rows_of(folder.series_path(3, 1))] == ["0", "3", "4"]
    assert swept_on_gpu(plan_of(tmp_path, text.replace(" == 0", "==0.0")), tmp_path / "out").done == 3
    for other in ("until: kind_dry <= 1", "until: settled", ""):
        with pytest.raises(ferment.FermentError, match='another experiment: it has until "kind_dry == 0"'):
            swept_on_gpu(plan_of(tmp_path, text.replace("until: kind_dry == 0", other)), tmp_path / "out")


def test_a_sweep_of_life_with_a_condition_agrees_on_both_engines(tmp_path):
    plan = plan_of(tmp_path, "source: life\nsize: 21x19\nsteps: 60\nreplicates: 3\nseed: 1\nuntil: density < 20%\n")
    rows = rows_of(swept_on_gpu(plan, tmp_path / "gpu").path / "runs.csv")
    write_report(run_here(plan, tmp_path / "reference"))
    assert rows == rows_of(tmp_path / "reference/runs.csv") and len({row["steps"] for row in rows}) > 1


def test_a_parameter_named_like_a_column_of_until_gets_a_prefix(tmp_path):
    Path("named.glsl").write_text(FLOOD.replace("spring", "reached"))
    text = "source: named.glsl\nsteps: 9\nvary: {reached: [0, 3]}\n"
    assert list(plan_of(tmp_path, text).columns_of(1)) == ["point", "reached"]
    assert list(plan_of(tmp_path, text + "until: kind_dry == 0").columns_of(1)) == ["point", "parameter_reached"]
