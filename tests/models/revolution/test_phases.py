"""Each phase on small scenes with the right answer written out. Rows of a picture are separated by spaces."""

import numpy as np
import pytest

from ferment.core.hash_rng import HashRng
from ferment.geometry.edges import Edges
from ferment.geometry.grid import Box, Size
from ferment.geometry.topology import Topology
from ferment.models import MODELS
from ferment.models.revolution.reference.grid import Grid, claim, elect
from ferment.models.revolution.terms import FULL, NO_DIRECTION, CellEvent, Purpose
from tests.models.revolution.stage import SIZE, Stage, kinds

BOLD = {"base_allies": 0, "fear_factor": 0}
BLOCK = "RRR RRR RRR"


def test_survey_counts_and_pulls(engine):
    stage = Stage(engine, "WW...R W..... .....R", fear_radius=4, support_radius=1).run()
    assert (stage["fear", 0, 0], stage["fear", 1, 0]) == (0, 2)
    assert (stage["allies", 0, 0], stage["allies", 4, 1]) == (2, -1)
    assert stage["toward_red", 0, 1] == 0  # the two pull right, and cancel up and down
    assert stage["toward_red", 4, 0] == 0  # (5, 1) x 2^7: the near one dominates
    assert stage["toward_red", 5, 1] == NO_DIRECTION
    assert stage["white_heading", 1, 1] == 5  # a tie of the axes
    assert stage["distress_heading", 4, 0] == NO_DIRECTION
    assert Stage(engine, ".R", {"siege": 1}).run()["distress_heading", 0, 0] == 0


@pytest.mark.parametrize(
    ("stress", "relief", "bold"), [(0, 1, 0), (0.25, 1, 0), (0.26, 1, 1), (0.26, 0.5, 0), (1, 1, 1)]
)
def test_survey_stress_emboldens(engine, stress, relief, bold):
    # Two allies, and two RED in view: 0 + floor(4 x (1 - stress x relief)) are needed.
    stage = Stage(engine, "WWW.RR", stress=stress, stress_relief=relief, base_allies=0).run()
    assert stage["bold", 2, 0] == bold


@pytest.mark.parametrize(
    ("before", "options", "after"),
    [
        ("W...R", {}, ".W..R"),
        ("W.R", {}, "W.R"),  # afraid: it will not step next to RED
        ("W.R", BOLD, ".WR"),
        ("WR", {**BOLD, "patience": 0}, "WR"),  # bold: it holds its ground
        ("WN..R", {}, "WN..R"),
        ("W", {"wander": 0}, "W"),
    ],
)
def test_white_movement(engine, before, options, after):
    stage = Stage(engine, before, {"idle": 3}, **options).run("white_movement")
    assert stage.picture == after
    assert stage["idle", after.index("W"), 0] == (4 if before == after else 0)


def test_white_movement_restless_and_contested(engine):
    direction = HashRng(1, 1, Box(0, 0, *SIZE)).roll(Purpose.WANDER_DIRECTION)[8, 9] >> 29
    expected = [
        "... ..W ...",
        "... ... ..W",
        "... ... .W.",
        "... ... W..",
        "... W.. ...",
        "W.. ... ...",
        ".W. ... ...",
        "..W ... ...",
    ]
    assert Stage(engine, "... .W. ...", {"idle": 8}, wander=0).run("white_movement").picture == expected[direction]
    contested = Stage(engine, "W.... ....R W....", **BOLD).run("white_movement")
    assert contested.picture in ("..... .W..R W....", "W.... .W..R .....")


def test_legitimacy(engine):
    fields = {"timer": 3, "energy": 98, "spent": 1}
    stage = Stage(engine, "RRR..R RRRR.. RRR...", fields, regen=5).run("legitimacy")
    assert stage.picture == "RRR... RRRR.. RRR..."
    assert [stage[name, 2, 1] for name in fields] == [60, 100, 0]
    assert [stage[name, 3, 1] for name in fields] == [2, 98, 1]
    assert stage["events", 5, 0] == 1 << CellEvent.DECAYED


ADVANCING = {"move_chance": 1, "strike_cost": 255}


@pytest.mark.parametrize(
    ("before", "fields", "after", "energy"),
    [
        ("RRR... RRR..W RRR...", {}, ".RRR.. .RRR.W .RRR..", 98),
        ("RRRW RRRW RRRN", {}, ".RRR .RRR .RRR", 68),
        ("RRRW RRRW RRRN", {"energy": 31}, "RRRW RRRW RRRN", 31),  # the cost is 32
        ("RRRR.. RRR..W RRR...", {}, "RRRR.. RRR..W RRR...", 100),  # RED in the way
        ("R..RRR.. ...RRR.W ...RRR..", {"siege": {(0, 0): 1}}, "R.RRR... ..RRR..W ..RRR...", 98),  # rescue first
        (".W. ... RRR RRR RRR", {}, ".W. RRR RRR RRR ...", 98),
        (BLOCK, {}, BLOCK, 100),
    ],
)
def test_red_movement_advance(engine, before, fields, after, energy):
    stage = Stage(engine, before, fields, **ADVANCING).run("red_movement")
    assert stage.picture == after
    assert stage["energy", 2, 2] == energy
    assert np.count_nonzero(stage.after["events"]) == before.count("W") - after.count("W")


def test_red_movement_stops_at_a_wall_and_crosses_a_seam(engine):
    for topology, moved in (("plane", False), ("torus", True)):
        stage = Stage(engine, "RRR RRR RRR", at=(0, 5), topology=topology, **ADVANCING)
        stage.world.paint(SIZE[0] - 2, 6, [[2]])
        assert stage.run("red_movement").whole["kind"][6, -1] == moved


@pytest.mark.parametrize(
    ("alert", "energy", "stress", "strikes"),
    [(3, 100, 0, False), (4, 100, 0, True), (4, 39, 0, False), (2, 40, 0.5, True)],
)
def test_red_movement_suppress(engine, alert, energy, stress, strikes):
    stage = Stage(engine, "W... .RRR .RRR .RRR", {"alert": alert, "energy": energy}, stress=stress, move_chance=0)
    stage.run("red_movement")
    assert stage["kind", 0, 0] == (0 if strikes else 2)
    assert (stage["alert", 1, 1], stage["energy", 1, 1]) == ((0, energy - 40) if strikes else (alert + 1, energy))
    assert stage["alert", 2, 2] == 0


@pytest.mark.parametrize(
    ("picture", "options", "siege", "after"),
    [
        ("WWR WW.", BOLD, 0, 1),
        ("WWR WW.", BOLD, 2, None),
        ("WWR WW.", {}, 2, 0),  # all afraid
        (".WR .W.", BOLD, 2, 0),  # one supporter each
        ("WWR W..", BOLD, 2, 0),  # one attacker
    ],
)
def test_white_attacks(engine, picture, options, siege, after):
    stage = Stage(engine, picture, {"siege": siege}, **options).run("white_attacks")
    expected = (0, 0, 1 << CellEvent.OVERTHROWN) if after is None else (1, after, 0)
    assert (stage["kind", 2, 0], stage["siege", 2, 0], stage["events", 2, 0]) == expected


def test_collapse(engine):
    crowd = "WWWWW WRRR. WRRRN WRRR. ....."
    stage = Stage(engine, crowd, {"timer": {(1, 1): 7}}).run("collapse")
    assert stage.picture == "RWRWR WWWW. RWRNR W.... R.R.R"
    assert (stage["timer", 0, 0], stage.after["energy"].max(), stage["events", 2, 2]) == (
        7,
        0,
        1 << CellEvent.COLLAPSED,
    )
    assert Stage(engine, crowd, collapse_ring=9).run("collapse").picture == crowd
    walled = Stage(engine, "RRRW RRRW RRRW ....", at=(0, 0), topology="plane", collapse_ring=3).run("collapse")
    assert walled.picture == "RRRW RRWR R..W .R.R"


def test_two_cores_that_tie_in_an_election_both_lose(engine):
    crowd, tying_seed = "WWWWWW WRRRRW WRRRRW WRRRRW WWWWWW", 8225
    [[first, second]] = HashRng(tying_seed, 1, Box(10, 9, 2, 1)).roll(Purpose.COLLAPSE_PRIORITY) >> 16
    assert first == second
    assert Stage(engine, crowd, seed=tying_seed).run("collapse").picture == crowd
    assert np.count_nonzero(Stage(engine, crowd, seed=1).run("collapse").after["events"]) == 1


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("R...R", ".R.R."),
        ("RR.R", "RRR."),
        ("RR..RR", "RR..RR"),
        ("RN.R", "RNR."),
        ("RRR.. RRR.R RRR..", "RRR.. RRRR. RRR.."),
    ],
)
def test_reforming(engine, before, after):
    stage = Stage(engine, before, {"timer": 9}).run("reforming")
    assert stage.picture == after
    assert set(stage.after["timer"][stage.after["kind"] == 1]) == {9}


@pytest.mark.parametrize(
    ("before", "spent", "after"),
    [("RRW", 0, "RR."), ("RRW", 1, "RRW"), (".RW", 0, ".RW"), ("RRRW RRR. RRR.", 0, "RRRW RRR. RRR.")],
)
def test_counter_attack(engine, before, spent, after):
    stage = Stage(engine, before, {"spent": spent}, counter_chance=1).run("counter_attack")
    assert stage.picture == after
    assert stage["spent", 1, 0] == (spent or before != after)


def test_counter_attack_kills_once_for_two_claimants(engine):
    stage = Stage(engine, "RW R.", counter_chance=1).run("counter_attack")
    assert (stage.picture, stage.after["spent"].sum()) == ("R. R.", 1)


@pytest.mark.parametrize(
    ("options", "after"),
    [
        ({"white_share": 1}, ".WWW RR.W .WWW"),
        ({"white_share": 0}, ".NNN RR.N .NNN"),
        ({"spawn_chance": 0}, ".... RR.. ...."),
    ],
)
def test_radicalization(engine, options, after):
    stage = Stage(engine, ".... RRW. ....", **{"counter_chance": 1, "spawn_chance": 1, **options})
    assert stage.run("counter_attack", "radicalization").picture == after


@pytest.mark.parametrize(
    ("before", "energy", "after"),
    [
        ("RRR R.R RRR", 20, BLOCK),
        ("RRR R.R RRR", 19, "RRR R.R RRR"),
        ("RRR RRR ...", 20, "RRR RRR ..."),
        ("RRR RRR RW.", 20, "RRR RRR RWR"),
    ],
)
def test_rebuilding(engine, before, energy, after):
    stage = Stage(engine, before, {"energy": energy}, rebuild_chance=1).run("rebuilding")
    assert stage.picture == after
    born = kinds(after) != kinds(before)
    assert stage.after["energy"].sum() == energy * before.count("R") - 20 * born.sum()
    assert (stage.after["timer"][born] == 60).all()


@pytest.mark.parametrize(
    ("before", "becomes"),
    [("RRR WN. W..", 1), ("WWW WNR RR.", 2), ("RRR WN. WW.", 3), ("RR. .N. ...", 3), ("WWW .N. ...", 3)],
)
def test_conversion(engine, before, becomes):
    stage = Stage(engine, before, convert_chance=1).run("conversion")
    assert (stage["kind", 1, 1], stage["energy", 1, 1], stage["timer", 1, 1]) == (becomes, 0, 60 * (becomes == 1))


@pytest.mark.parametrize(("gain", "tension", "stress"), [(2, 0.5, 0.3125), (400, 1, 0.4375), (0, 0, 0.1875)])
def test_metrics(engine, gain, tension, stress):
    # One casualty, and three cells left.
    stage = Stage(engine, "RRW..N", stress=0.25, counter_chance=1, tension_gain=gain, stress_rate=0.25)
    stage.run("counter_attack", "metrics").simulation.advance_phase()
    stats = stage.world.stats()
    assert (stats["tension"], stats["stress"], stats["countered"], stats["population"]) == (tension, stress, 1, 3)


def test_metrics_stress_falls_all_the_way_to_zero(engine):
    stage = Stage(engine, "N", stress=2 / FULL)
    stage.world.step(2)
    assert stage.world.stats()["stress"] == 0


@pytest.mark.parametrize(
    ("picture", "outcome"),
    [
        ("W", None),
        ("RRRN RRRN RRRN NNNN", "regime"),
        ("RRRW RRRW RRRW W...", "regime"),
        ("RRRW RRRW RRRW WW..", None),
        ("RRR", None),
    ],
)
def test_commit(engine, picture, outcome):
    stage = Stage(engine, picture)
    stage.run("legitimacy", "metrics").simulation.advance_phase()
    assert (stage.world.stats()["outcome"], stage.world.stats()["outcome_step"]) == (outcome, outcome and 1)
    stage.world.paint(0, 0, np.ones(SIZE[::-1]))
    stage.world.step()
    assert stage.world.stats()["outcome"] == (outcome or "regime")  # the first is kept


def test_a_revolution_needs_red_to_fall(engine):
    stage = Stage(engine, "W.....R", {"timer": 1})
    stage.world.step()
    assert (stage.world.stats()["outcome"], stage.world.stats()["outcome_step"]) == ("revolution", 1)
    stage.world.paint(0, 0, np.ones(SIZE[::-1]))
    stage.world.step()
    assert stage.world.stats()["outcome"] == "revolution"  # the first is kept
    erased = Stage(engine, "RRR RRR RRR").world
    erased.paint(0, 0, np.zeros(SIZE[::-1]))
    erased.step(3)
    assert erased.stats()["outcome"] is None


def empty_grid(size):
    return Grid.of(Edges.of(Topology.TORUS, size), MODELS["revolution"].blank(None, 0, size[::-1]), {})


def test_ties_go_to_the_lower_direction_in_a_claim_and_to_nobody_in_an_election():
    grid, same = empty_grid(Size(20, 20)), np.zeros((20, 20), np.uint32)
    direction = np.full((20, 20), NO_DIRECTION, np.int8)
    direction[5, 4], direction[5, 6], direction[5, 11] = 0, 4, 0
    standing = direction != NO_DIRECTION
    assert np.argwhere(claim(grid, standing, direction, same).won).tolist() == [[5, 4], [5, 11]]
    assert np.argwhere(elect(grid, standing, same)).tolist() == [[5, 11]]
