"""No loop is cut off and no cell is invalid without a report, and no draw is long."""

import csv
import re

import numpy as np
import pytest

import ferment
from ferment.gl.shaders import Shaders
from ferment.models.cellwise.files import read_model
from ferment.models.cellwise.gpu import fault_log
from tests.models.cellwise.samples import IDLE, paired, write
from tests.support import cli

ONE = "fields: {a: {type: int}}"
# In one generation only, one cell is not finite.
BLIP = (
    "size: 7x5\nfields: {a: {type: int}, heat: {type: float}}\nparameters: {when: {type: int, default: 5}}",
    """void update(inout Cell me) {
    me.heat = generation == when && place == ivec2(4, 2) ? uintBitsToFloat(0x7fc00000u) : 1.0;
}""",
    """def update(me, given):
    me.heat = np.where((given.generation == given.when) & (given.place[0] == 4) & (given.place[1] == 2), np.nan, 1)""",
)


def blip_in(generation):
    return re.escape(f"in generation {generation:,} heat of cell (4, 2) was not finite")


@pytest.mark.parametrize(
    "loop",
    [
        "\n#define LOOP while\nLOOP (me.a < 100000) me.a++;",
        "\n#define GLUE(a, b) a##b\nGLUE(wh, ile) (me.a < 100000) me.a++;",
        "\n#define HEAD (; me.a < 100000;)\nfor HEAD me.a++;",
        "\nwhile (bool more = me.a < 100000) me.a++;",
    ],
)
def test_no_spelling_of_a_loop_escapes_its_guard(tmp_path, loop):
    world = ferment.load(write(tmp_path, ONE, f"void update(inout Cell me) {{{loop}}}"), size=1)
    with pytest.warns(ferment.FermentWarning, match=f"line {4 + loop.count(chr(10))}: this loop was cut off"):
        assert world.run(1)["a_mean"][1] == 0


@pytest.mark.filterwarnings("ignore:.*the driver cut off a loop")
@pytest.mark.parametrize("turns", [30000, 40000])
def test_neighbours_in_different_loops_are_right_or_reported(tmp_path, turns):
    code = """void update(inout Cell me) {
        int even = (place.x & 1) == 0 ? turns : 0, odd = turns - even;
        for (int i = 0; i < even; i++) me.a += 1 + at(i & 1, 0).a;
        for (int i = 0; i < odd; i++) me.a += 1 + at(0, i & 1).a;
    }"""
    world = ferment.load(write(tmp_path, f"{ONE}\nparameters: {{turns: {{type: int}}}}", code), size=4, turns=turns)
    world.step()
    outcome = world.stats()["invalid"], set(world.cells().ravel())
    assert outcome == (0, {turns}) or (turns == 40000 and outcome == (16, {0}))


def test_no_piece_does_more_than_its_share_when_a_loop_grows_late(tmp_path, monkeypatch, on_device):
    code = """void update(inout Cell me) {
        me.a = 0;
        while (me.a < (generation > 8 && place.y == 0 ? 5000 : 2) + at(0, 0).a / 9999) me.a++;
    }"""
    operations = 10**8
    on_device(draw_operations=operations)
    world = ferment.load(write(tmp_path, ONE, code), size=(37, 23))
    world.step(8)
    real = Shaders.draw
    turns = {}

    def draw(self, name, framebuffer, area, uniforms, *rest):
        if limit := uniforms.get("turn_limit"):
            turns[limit] = max(turns.get(limit, 0), limit * area.size.area)
        real(self, name, framebuffer, area, uniforms, *rest)

    monkeypatch.setattr(Shaders, "draw", draw)
    world.step()
    assert list(turns) == [256, 4096, 65000]
    assert max(turns.values()) * 40 <= operations  # a turn has at least so many
    assert (world.cells()[:, 36].tolist(), world.stats()["invalid"]) == ([5000] + [2] * 22, 0)


def test_a_colour_with_loops_is_right_from_far_out(tmp_path):
    def drawn(body):
        world = ferment.load(write(tmp_path, ONE, f"{IDLE}\nvec3 colour(Cell me) {{ {body} }}"), size=(259, 131))
        return np.asarray(world.image((16, 8), "no-glow"), int)

    looped = drawn("int n = me.a; while (n < 1000 + place.y) n++; return vec3(n - 1000, place.x, 0) / 260.;")
    assert np.abs(looped - drawn("return vec3(place.y, place.x, 0) / 260.;")).max() <= 2


@pytest.mark.parametrize("when", [5, 6])
def test_a_value_that_is_invalid_for_one_generation_is_reported_once(tmp_path, engine, when):
    world = paired(write(tmp_path, *BLIP), engine=engine, when=when)
    with pytest.warns(ferment.FermentWarning, match=blip_in(when)):
        world.step(10)
    world.step(10)
    assert world.stats()["invalid"] == 0


@pytest.mark.parametrize(
    "look",
    [
        lambda world, folder: world.stats(),
        lambda world, folder: world.cells(),
        lambda world, folder: world.image(8),
        lambda world, folder: world.save(folder / "w.ferment"),
        lambda world, folder: world.run(4, every=4),
    ],
)
def test_any_look_at_the_world_reports_it_even_after_painting(tmp_path, look):
    world = ferment.load(write(tmp_path, *BLIP))
    for _ in range(8):
        world.step()
    world.paint(0, 0, np.ones((5, 7), int))
    with pytest.warns(ferment.FermentWarning, match=blip_in(5)):
        look(world, tmp_path)


def test_it_keeps_its_generation_for_longer_than_a_log_entry_can_count(tmp_path):
    world = ferment.load(write(tmp_path, *BLIP), when=1)
    with pytest.warns(ferment.FermentWarning, match=blip_in(1)):
        world.step(fault_log.LOGGED_GENERATIONS + 9)


def test_a_model_that_fills_every_output_is_logged_too(tmp_path):
    wide = "".join(f", w{n}: {{type: int64}}" for n in range(14))
    header = BLIP[0].replace("float}", "float}" + wide) + "\nphases: [update, rest]"
    world = ferment.load(write(tmp_path, header, BLIP[1] + "\nvoid rest(inout Cell me) {}"))
    with pytest.warns(ferment.FermentWarning, match=blip_in(5)):
        world.step(7)


@pytest.mark.parametrize(
    ("statement", "can"),
    [
        ("me.a = me.a == ON ? (OFF) : at(1, 0).a", False),
        ("me = random(0) < 0.5 ? at(1, 0) : Cell(int(place.x > 2))", False),
        ("me.a = place.x > 2 ? 2 : ON", True),
        ("me.a = generation", True),
        ("me.a += ON", True),
        ("(me.a)++", True),
        ("me = Cell(-1)", True),
        ("Cell both[2]; both[0].a = 5; me = both[0]", True),
        ("spoil(me.a)", True),
    ],
)
def test_the_fault_log_is_left_out_only_where_no_cell_can_be_invalid(tmp_path, statement, can):
    code = f"void spoil(out int a) {{ a = 9; }}\nvoid update(inout Cell me) {{ {statement}; }}"
    assert read_model(write(tmp_path, "fields: {a: {states: [off, on]}}", code)).code.can_be_invalid == can


def test_a_run_reports_it_and_so_does_each_run_that_resumes(tmp_path):
    command = "run", write(tmp_path, *BLIP), "--seed", 1, "--checkpoint", tmp_path / "c.ferment", "--steps"
    assert [len(re.findall(blip_in(5), cli(*command, steps).err)) for steps in (3, 7, 9, 11)] == [0, 1, 1, 1]


def test_a_sweep_reports_it_and_so_does_its_resume(tmp_path):
    write(tmp_path, *BLIP)
    (tmp_path / "s.yaml").write_text("source: mine.glsl\nsteps: 9\nvary: {when: [99, 5, 98]}")
    for _ in range(2):
        result = cli("sweep", tmp_path / "s.yaml", "--out", tmp_path / "out", "--workers", 1)
        assert "1 of 3 runs had invalid cells, first at point 2" in " ".join(result.err.split())
    rows = csv.DictReader((tmp_path / "out/runs.csv").read_text().splitlines())
    assert [bool(re.search(blip_in(5), row["first invalid"])) for row in rows] == [False, True, False]
    assert "1 of 3 runs had invalid cells" in (tmp_path / "out/report.html").read_text("utf-8")
