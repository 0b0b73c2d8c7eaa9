"""What the code is given, and what happens to a model that goes wrong."""

import json
from contextlib import contextmanager

import numpy as np
import pytest

import ferment
from ferment.geometry.grid import Box
from ferment.gl.commands import banding
from ferment.gl.commands.queue import QUEUE, Timing
from tests.models.cellwise.samples import paired, write
from tests.support import ROOT, cli, whole_state
from tests.test_docs import EXAMPLE

EVERYTHING = (
    """fields:
  kind: {states: [none, one, two]}
  far: {type: int, default: 7}
  near: {type: int}
  luck: {type: int}
  tally: {type: int}
  wish: {type: int, scratch: true}
  moved: {type: int, scratch: true, default: -1}
parameters: {reach: {type: int, default: 2}}
phases: [look, move]
counts: [movers, huge]""",
    """int bits(float drawn) { return int(drawn * 16777216.0); }
void start(inout Cell me) { me.kind = int(random(0) * 3.0); me.luck = bits(random_shared(1)) + generation; }
void look(inout Cell me) {
    int dx = int(random(1) * 7.0) - 3, dy = int(random(2) * 7.0) - 3;
    me.far = at(size.x - 1, 1 - size.y).kind + 3 * at(dx, dy).moved + 9 * int(inside(dx, dy)) + 20 * place.y;
    me.near = count(kind, NONE) + 10 * count_within(kind, TWO, reach) + 1000 * generation;
    me.luck = bits(random(-5)) + bits(random_shared(9)) + bits(random_at(dx, dy, 3));
    me.tally = int(total(movers)) + int(total(huge) / 1024.0);
    if (me.kind != NONE) me.wish = claim(dx, dy, 4);
}
void move(inout Cell me) {
    ivec2 other = partner(wish, reach);
    me.kind = at(other.x, other.y).kind;
    me.moved = int(other != ivec2(0));
}
int movers(Cell me) { return me.moved; }
int huge(Cell me) { return me.kind == ONE ? 2147483647 : -2147483647 + count(kind, ONE) * me.kind; }""",
    """def bits(drawn):
    return (drawn * 2**24).astype(int)
def start(me, given):
    me.kind = (given.random(0) * 3).astype(int)
    me.luck = bits(given.random_shared(1)) + given.generation
def look(me, given):
    dx, dy = ((given.random(n) * 7).astype(int) - 3 for n in (1, 2))
    corner = given.at(given.size[0] - 1, 1 - given.size[1])
    me.far = corner.kind + 3 * given.at(dx, dy).moved + 9 * given.inside(dx, dy) + 20 * given.place[1]
    me.near = given.count("kind", 0) + 10 * given.count_within("kind", 2, given.reach) + 1000 * given.generation
    me.luck = bits(given.random(-5)) + bits(given.random_shared(9)) + bits(given.random_at(dx, dy, 3))
    me.tally = int(given.total("movers")) + int(given.total("huge") / 1024)
    me.wish = np.where(me.kind != 0, given.claim(dx, dy, 4), 0)
def move(me, given):
    dx, dy = given.partner("wish", given.reach)
    me.kind = given.at(dx, dy).kind
    me.moved = (dx != 0) | (dy != 0)
def movers(me, given):
    return me.moved
def huge(me, given):
    return np.where(me.kind == 1, 2147483647, -2147483647 + given.count("kind", 1) * me.kind)""",
)


@pytest.mark.parametrize("topology", ["torus", "plane"])
@pytest.mark.parametrize("size", ["37x23", "3x5", "1x9", "521x3"])
def test_every_helper_equals_its_twin_and_no_agent_is_lost(tmp_path, topology, size):
    path = write(tmp_path, *EVERYTHING)
    options = "--size", size, "--topology", topology, "--seed", 2, "--steps", 6
    result = cli("verify", path, *options, "--reference", path.with_suffix(".py"))
    assert result.status == 0, result
    series = ferment.load(path, size=size, topology=topology, seed=2).run(20)
    assert (len(set(series["kind_one"])), len(set(series["kind_two"])), series["movers"].max() > 0) == (1, 1, True)


def test_random_numbers_are_the_ones_that_the_docs_give(tmp_path):
    """The docs' own lines, in plain integers."""
    examples = EXAMPLE.findall((ROOT / "docs/models.md").read_text("utf-8"))
    exec(next(text for _, text in examples if "def mix32" in text), documented := {})
    code = "void update(inout Cell me) { me.own = random(3); me.common_ = random_shared(-2); }"
    world = ferment.load(write(tmp_path, "fields: {own: {type: float}, common_: {type: float}}", code), size=9, seed=77)
    world.step(5)
    assert world.cells()[7, 4] == documented["random"](77, 5, 3, 4, 7)
    assert set(world.field("common_").ravel()) == {documented["random_shared"](77, 5, -2)}


def test_scratch_is_left_out_of_snapshots_and_yet_they_run_on_alike(tmp_path):
    world = ferment.load(write(tmp_path, *EVERYTHING), size=(37, 23), seed=2)
    world.step(3)
    assert world.stats()["movers"] == world.field("moved").sum() > 0
    assert "moved_mean" not in world.stats()
    world.save(tmp_path / "w.ferment")
    loaded = ferment.load(tmp_path / "w.ferment")
    assert (set(loaded.field("moved").ravel()), loaded.stats()) == ({-1}, world.stats())
    loaded._simulation.save_state().restore(loaded._simulation)
    others = [loaded, loaded.copy()]
    for each in (world, *others):
        each.step()
    assert [whole_state(other) for other in others] == [whole_state(world)] * 2


def test_counts_follow_paint_and_parameters(tmp_path, engine):
    header = "fields: {a: {type: int}}\nparameters: {k: {type: int, default: 1}}\ncounts: [scaled]"
    code = "int scaled(Cell me) { return k * me.a; }\nvoid update(inout Cell me) { me.a = int(total(scaled)); }"
    twin = "def scaled(me, given): return given.k * me.a\ndef update(me, given): me.a = given.total('scaled')"
    world = paired(write(tmp_path, header, code, twin), cells=[[1, 2, 3]], engine=engine)
    found = [world.stats()["scaled"]]
    for change in (lambda: world.paint(0, 0, [[-9]]), lambda: world.set(k=2), world.step):
        change()
        found.append(world.stats()["scaled"])
    assert found == [6, -4, -8, -48]


def test_sixteen_fields_and_256_states(tmp_path):
    fields = [
        "a: {states: [" + ", ".join(f"s{n}" for n in range(256)) + "]}",
        *(f"f{n}: {{type: int}}" for n in range(15)),
    ]
    code = "void update(inout Cell me) { me.a = place.x * generation; for (int n = 0; n < 3; n++) me.f14 -= me.a; }"
    world = ferment.load(write(tmp_path, "fields: {" + ", ".join(fields) + "}", code), size=(255, 3))
    world.step()
    stats = world.stats()
    assert ([stats[f"a_s{n}"] for n in range(256)], stats["f14_mean"]) == ([3] * 255 + [0], -381)
    world.step()
    with pytest.warns(ferment.FermentWarning, match=r"a of cell \(128, 0\) is none of its states"):
        assert world.stats()["invalid"] == 3 * 127


@pytest.mark.parametrize(
    ("statement", "report"),
    [
        ("me.kind = 2", r"kind of cell \(4, 2\) is 2, and its states are 0 to 1"),
        ("me.kind = 256", r"kind of cell \(4, 2\) is below 0 or above 254"),
        ("me.kind = -1", r"kind of cell \(4, 2\) is below 0"),
        ("me.heat = uintBitsToFloat(0x7fc00000u)", r"heat of cell \(4, 2\) is nan"),
        ("me.heat = -me.heat * me.heat", r"heat of cell \(4, 2\) is -inf"),
        ("me.kind = 1;\nwhile (me.heat > 0.0) me.heat += 1.0", r"line 5: this loop was cut off in cell \(4, 2\)"),
        ("me.kind = count_within(kind, ON, 200)", r"count_within or partner was cut off in cell \(4, 2\)"),
    ],
)
def test_an_invalid_cell_is_drawn_counted_and_reported(tmp_path, statement, report):
    header = "fields: {kind: {states: [off, on]}, heat: {type: float, default: 3e38}}"
    path = write(tmp_path, header, f"void update(inout Cell me) {{ if (place == ivec2(4, 2)) {{ {statement}; }} }}")
    world = ferment.load(path, size=(7, 5))
    world.step()
    with pytest.warns(ferment.FermentWarning, match=report):
        stats = world.stats()
    assert (stats["invalid"], stats["kind_on"], stats["heat_mean"]) == (1, 0, pytest.approx(3e38))
    assert world.stats() == stats  # and does not warn again
    picture = np.asarray(world.image((70, 50), "no-glow"))[5::10, 5::10]
    assert np.argwhere((picture == (0xFF, 0x2B, 0xD6)).all(axis=2)).tolist() == [[2, 4]]


def test_a_run_says_early_that_it_has_gone_wrong_and_keeps_the_world(tmp_path):
    path = write(
        tmp_path, "fields: {kind: {states: [off, on]}}", "void update(inout Cell me) { me.kind = generation; }"
    )
    result = cli("run", path, "--size", 3, "--steps", 9, "--json", "--out", tmp_path / "w.ferment")
    assert ("In generation 2 " in result.err, json.loads(result.out)["invalid"]) == (True, 9)
    assert "in no state" in cli("run", tmp_path / "w.ferment", "--steps", 0, "--out", tmp_path / "w.rle").err


@pytest.mark.parametrize(
    "loop",
    [
        "for (int n = 0; n < limit; n++) me.a++;",
        "for (int n = 0;; n++) { if (n == limit) break; me.a++; }",
        "do me.a++; while (me.a < limit || false);",
        "\n#define REPEAT(most) for (int n = 0; n < (most); n++)\nREPEAT(limit) me.a++;",
    ],
)
def test_a_loop_is_exact_up_to_the_limit_and_reported_beyond_it(tmp_path, loop):
    path = write(
        tmp_path, "fields: {a: {type: int}}\nparameters: {limit: {type: int}}", f"void update(inout Cell me) {{{loop}}}"
    )
    within, beyond = (ferment.load(path, size=(3, 1), limit=limit).run for limit in (64999, 65001))
    assert within(1)["a_mean"][1] == 64999
    with pytest.warns(ferment.FermentWarning, match="may take 65,000 turns"):
        assert beyond(1)["a_mean"][1] == 0


def test_a_loop_that_was_cut_off_long_ago_is_still_reported(tmp_path):
    code = "void update(inout Cell me) { while (generation == 2) me.a++; me.a++; }"
    world = ferment.load(write(tmp_path, "fields: {a: {type: int}}", code), size=(3, 1))
    world.step(9)
    world.paint(0, 0, [[0]])
    with pytest.warns(ferment.FermentWarning, match=r"line 4: this loop was cut off in cell \(1, 0\)"):
        assert (world.stats()["invalid"], world.cells().tolist()) == (2, [[0, 8, 8]])


def test_a_counts_loop_that_is_cut_off_is_reported(tmp_path):
    code = "void update(inout Cell me) {}\nint slow(Cell me) { while (place.x == 1) me.a++; return me.a; }"
    with pytest.warns(ferment.FermentWarning, match=r"line 6: this loop was cut off in cell \(1, 0\)"):
        ferment.load(write(tmp_path, "fields: {a: {type: int}}\ncounts: [slow]", code), size=3).stats()


@pytest.mark.parametrize(("seconds_a_texel", "largest"), [(1e-9, 301 * 100), (1e-5, 1000), (1e-2, 16)])
def test_draws_are_cut_to_the_time_that_they_take(monkeypatch, seconds_a_texel, largest):
    pieces = []

    @contextmanager
    def timed(report):
        yield
        report(Timing(gpu_seconds=pieces[-1].size.area * seconds_a_texel))

    monkeypatch.setattr(QUEUE, "timed", timed)
    cutter = banding.Banding()
    for _ in range(3):
        pieces.clear()
        covered = np.zeros((100, 301), int)
        list(cutter.draw(Box(0, 0, 301, 100), lambda piece, cost: pieces.append(piece)))
        for piece in pieces:
            covered[piece.slices] += 1
        assert (covered == 1).all()
    assert 0.9 * largest <= max(piece.size.area for piece in pieces) <= largest
