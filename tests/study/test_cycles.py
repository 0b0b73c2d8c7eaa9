"""A model file has settled where its state first repeats, and only if nothing else decides its steps."""

import json
import re
from pathlib import Path

import pytest

import ferment
from ferment.core.engine.base import Engine
from ferment.models.cellwise.gpu.engine import CellGpu
from ferment.models.cellwise.model import CellModel
from ferment.study.settling import cycles
from ferment.study.settling.cycles import CycleFinder
from ferment.study.sweep.public import as_arrays
from ferment.study.sweep.report.page import write_report
from tests.cli.test_plan import interrupted  # noqa: F401
from tests.study.sweeps import plan_of
from tests.study.test_conditions import FLOOD, swept_on_gpu
from tests.support import cli

# It counts up from 0, and from 19 goes back to 7.
LOOP = """/* ferment
size: 5x3
fields: {n: {type: int}}
parameters: {back: {type: int, default: 7}}
brushes: [clear]
*/
void update(inout Cell me) { me.n = me.n >= 19 ? back : me.n + 1; }
void clear(inout Cell me, Stroke stroke) { me.n = 0; }
"""
# A clock lives only in a count of a scratch field. The saved field stands still until step 6, and after it.
HIDDEN_CLOCK = """/* ferment
size: 5x3
fields: {n: {type: int}, tick: {type: int, scratch: true}}
counts: [clock, noise]
*/
int clock(Cell me) { return place == ivec2(0) ? me.tick : 0; }
int noise(Cell me) { return generation; }
void update(inout Cell me) {
    me.tick = min(int(total(clock)) + 1, 9);
    if (me.tick == 6) me.n = 1;
}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in (("flood", FLOOD), ("loop", LOOP), ("clock", HIDDEN_CLOCK)):
        Path(f"{name}.glsl").write_text(text)


def ending(words):
    result = cli("run", *words.split(), "--until", "settled", "--json")
    assert result.status == 0, result.err
    found = json.loads(result.out)
    return found["generation"], found["lifespan"]


def found_in(fields, counts=None):
    finder = CycleFinder(10)
    for each, count in zip(fields, counts or " " * len(fields), strict=True):
        finder.add(each.encode(), count)
    return finder.ending


def test_the_finder(monkeypatch):
    assert [found_in(each) for each in ("abc", "aa", "abcdcdcd")] == [None, (11, 10), (14, 12)]
    assert found_in("abcbcbc", "0123434") == (15, 11)
    monkeypatch.setattr(cycles, "MAX_PERIOD", 3)
    assert [found_in(each) for each in ("abcdefgef", "abcdabcdabcd")] == [(17, 14), None]


@pytest.mark.parametrize("unchecked", [1, 5, 32])
def test_a_run_stops_at_the_first_repeat(unchecked, on_device):
    on_device(steps_between_waits=unchecked)
    assert ending("flood.glsl") == (8, 7)
    assert ending("loop.glsl") == ending("loop.glsl --steps 20 --stats rows.csv --every 3") == (20, 7)
    assert ending("loop.glsl --steps 19") == (19, None)
    assert ending("clock.glsl") == (10, 6)


def test_both_engines_find_the_cycle_that_the_cells_show():
    world = ferment.load("life-cells", size=(9, 7), seed=2, engine="reference")
    seen = []
    while (cells := world.cells().tolist()) not in seen:
        seen.append(cells)
        world.step()
    for engine in ("gpu", "reference"):
        assert ending(f"life-cells --size 9x7 --seed 2 --engine {engine}") == (len(seen), seen.index(cells))


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        ("note: Nothing changes.", (20, 7)),
        ("set: {back: 18}", (46, 44)),  # n is 14 at step 40, and 18 at step 44
        ("stroke: {brush: clear, from: [2, 1], to: [2, 1], radius: 9}", (60, 47)),
    ],
)
def test_no_repeat_counts_before_the_last_change(event, expected, on_device):
    on_device(steps_between_waits=32)
    Path("events.yaml").write_text(f"events: [{{step: 40, {event}}}]")
    assert ending("loop.glsl --events events.yaml") == expected


@pytest.mark.parametrize(
    ("source", "stop", "expected"),
    [
        ("loop.glsl", 12, (20, 7)),
        ("clock.glsl", 8, (10, 6)),
        ("loop.glsl --events events.yaml", 2, (20, 18)),
        ("loop.glsl --events events.yaml", 19, (20, 18)),
    ],
)
@pytest.mark.parametrize("unchecked", [1, 32])
def test_a_resumed_run_ends_like_a_whole_one(source, stop, expected, unchecked, on_device, interrupted):  # noqa: F811
    on_device(steps_between_waits=unchecked)
    Path("events.yaml").write_text("events: [{step: 4, set: {back: 18}}]")
    interrupted(stop, f"{source} --checkpoint c.ferment --until settled")
    for _ in range(2):  # the second finds it done
        assert ending(f"{source} --checkpoint c.ferment") == expected


def test_a_checkpoint_without_usable_hashes_is_refused(monkeypatch):
    cli("run", "loop.glsl", "--steps", 9, "--checkpoint", "plain.ferment")
    ending("loop.glsl --steps 9 --checkpoint other.ferment")
    monkeypatch.setattr(CellGpu, "state_hash", lambda engine: Engine.state_hash(engine).then(lambda each: each[::-1]))
    for name, message in (("plain", "made without --until-settled"), ("other", "another engine or version")):
        result = cli("run", "loop.glsl", "--until-settled", "--checkpoint", f"{name}.ferment")
        assert (result.status, message in result.err) == (2, True), result.err


def test_a_sweep_until_settled(tmp_path):
    plan = plan_of(tmp_path, "source: flood.glsl\nsteps: 7\nuntil: settled\nvary: {spring: [0, 3]}\n")
    folder = swept_on_gpu(plan, tmp_path / "out")
    runs = as_arrays(folder)
    assert (runs["steps"].tolist(), str(runs["lifespan"].tolist())) == ([7, 5], "[nan, 4.0]")
    write_report(folder)


HEADER = "/* ferment\nfields: {n: {type: int}}\ncounts: [a, b]\n*/\n"
COUNTS = "int a(Cell me) { return me.n; }\nint b(Cell me) { return generation; }\n"


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("void update(inout Cell me) { me.n = int(total(a)); }", ""),
        ("void update(inout Cell me) { int generation = 2; me.n = generation; }", ""),
        ("void update(inout Cell me) {}\nvoid start(inout Cell me) { me.n = int(random(0) * 9.0); }", ""),
        ("int t = generation;\nvoid update(inout Cell me) {}\nvec3 colour(Cell me) { return vec3(t); }", ""),
        (
            "int t = generation;\nint u = t;\nvoid update(inout Cell me) { me.n = u; }",
            "generation on line 7, for update",
        ),
        (
            "int u;\nint f() { u = generation; return 0; }\nint t = f();\nvoid update(inout Cell me) { me.n = u; }",
            "line 8",
        ),
        ("void update(inout Cell me) { me.n = int(total(b)); }", "generation on line 6, for b"),
        ("float f() { return random_shared(0); }\nvoid update(inout Cell me) { f(); }", "random_shared on line 7"),
        ("void update(inout Cell me) { me.n = claim(1, 0, 0); }", "claim on line 7"),
    ],
)
def test_only_what_a_step_runs_must_be_deterministic(code, reason):
    found = CellModel("trial", HEADER + COUNTS + code).nondeterminism
    assert reason in found and bool(found) == bool(reason)


def test_refusals(tmp_path):
    Path("toy.glsl").write_text("void mainImage(out vec4 c, in vec2 p) {\n    c = vec4(iTime);\n}\n")
    for words, message in (
        ("run toy.glsl --until settled", r"uses the generation \(iTime on line 2"),
        ("identify flood.glsl", "Identify works on Life"),
        ("census flood.glsl", "a census is of Life"),
    ):
        result = cli(*words.split())
        assert result.status == 2 and re.search(message, result.err), result.err
    with pytest.raises(ferment.FermentError, match=r"line 3: Forest fire uses random numbers \(random on line \d+"):
        plan_of(tmp_path, "source: forest-fire\nsteps: 5\nuntil: settled\n")
