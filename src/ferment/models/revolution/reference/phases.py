"""The thirteen phases in plain numpy: the definition that the shaders of the same names must equal."""

from dataclasses import replace
from typing import Any

import numpy as np

from ferment.core.hash_rng import HashRng, fixed
from ferment.core.model.fields import Array, Values
from ferment.geometry.grid import Mask
from ferment.models.revolution.parameters import RevolutionParameters as Rules
from ferment.models.revolution.reference.grid import (
    Claims,
    Grid,
    SurveyFields,
    claim,
    direction_of,
    elect,
    opposite,
    random_neighbour,
)
from ferment.models.revolution.terms import DIRECTIONS, FULL, NO_DIRECTION, OUTCOMES, CellEvent, Kind, Purpose

FALLEN = CellEvent.TRAMPLED, CellEvent.SUPPRESSED, CellEvent.COUNTERED


def start(grid: Grid, rules: Rules, rng: HashRng) -> Grid:
    """Return the random start: a crowd, with blocks of RED laid over it."""
    grid = grid.born(rng.chance(Purpose.START_NEUTRAL, rules.neutral_density), Kind.NEUTRAL)
    grid = grid.born(rng.chance(Purpose.START_WHITE, rules.white_density), Kind.WHITE)
    blocks = grid.within(rng.chance(Purpose.START_CLUSTER, rules.cluster_density), 1) > 0
    return grid.born(blocks, Kind.RED, rules.legitimacy, rules.max_energy)


def allies_needed(fear: Any, rules: Rules, stress: int) -> Any:
    fear_level = np.minimum(np.int64(fixed(rules.fear_factor)) * fear, rules.max_fear << 16)
    unrelieved = FULL - (stress * fixed(rules.stress_relief) >> 16)
    return rules.base_allies + (fear_level * unrelieved >> 46)


def courage(grid: Grid, rules: Rules) -> tuple[Array, Array, Mask]:
    """Return each place's fear, its allies, and whether a WHITE there is bold."""
    fear = grid.within(grid.holds(Kind.RED), rules.fear_radius)
    allies = grid.within(grid.holds(Kind.WHITE), rules.support_radius) - 1
    return fear, allies, allies >= allies_needed(fear, rules, grid.stress)


def survey(grid: Grid, rules: Rules, rng: HashRng) -> Grid:
    """Phase 1: each place records the fear, the allies and the pulls around it."""
    red = grid.holds(Kind.RED)
    white = grid.holds(Kind.WHITE)
    surveyed = SurveyFields(
        *courage(grid, rules),
        toward_red=direction_of(grid.pull(red, rules.sight), 2),
        # A block heads along the larger axis, so these are diagonal only for a tie.
        white_heading=direction_of(grid.pull(white, rules.sight), 1),
        distress_heading=direction_of(grid.pull(grid.loose & (grid.siege > 0), rules.sight), 1),
    )
    return replace(grid, survey=surveyed, events=np.zeros_like(grid.events))


def white_movement(grid: Grid, rules: Rules, rng: HashRng) -> Grid:
    """Phase 2: WHITE drifts toward RED or wanders. The bold hold their ground; the afraid keep away."""
    white = grid.holds(Kind.WHITE)
    bold = grid.surveyed.bold
    toward_red = grid.surveyed.toward_red
    grid = grid.where(white, idle=np.minimum(grid.idle + 1, 255))
    near_red = grid.neighbours(Kind.RED) > 0
    wanders = (toward_red == NO_DIRECTION) & rng.chance(Purpose.WANDER, rules.wander)
    random_step = (rng.roll(Purpose.WANDER_DIRECTION) >> 29).astype(np.int8)
    step = np.where((grid.idle > rules.patience) | wanders, random_step, toward_red)
    allowed = grid.ahead(grid.holds(Kind.EMPTY), step) & (bold | ~grid.ahead(near_red, step))
    claims = claim(grid, white & ~(bold & near_red) & allowed, step, rng.roll(Purpose.MOVE_PRIORITY))
    return _move(grid, claims).where(claims.taken, idle=0)


def legitimacy(grid: Grid, rules: Rules, rng: HashRng) -> Grid:
    """Phase 3: legitimate RED is refreshed, and loose RED decays."""
    loose = grid.loose
    decay = np.where(grid.neighbours(Kind.RED) < 2, rules.isolated_decay, 1)
    energy = np.minimum(grid.energy + rules.regen, rules.max_energy)
    grid = grid.where(grid.legitimate, timer=rules.legitimacy, spent=0, energy=energy)
    grid = grid.where(loose, timer=grid.timer - decay)
    return grid.eliminated(loose & (grid.timer <= 0), CellEvent.DECAYED)


def red_movement(grid: Grid, rules: Rules, rng: HashRng) -> Grid:
    """Phase 4: blocks advance, then legitimate RED suppresses."""
    return suppress(advance(grid, rules, rng), rules, rng)


def advance(grid: Grid, rules: Rules, rng: HashRng) -> Grid:
    """The first half of phase 4: elected blocks move one place, and trample what is ahead."""
    distress = grid.surveyed.distress_heading
    goal = np.where(distress != NO_DIRECTION, distress, grid.surveyed.white_heading)
    turn = np.where(rng.chance(Purpose.ADVANCE_COIN, 0.5), 1, 7)
    heading = np.where(goal & 1, (goal + turn) & 7, goal)

    cost = np.zeros_like(grid.energy)
    clear = np.zeros_like(grid.core)
    for d in (0, 2, 4, 6):
        front = np.array(grid.at(grid.kind, _row_across(d, 2), Kind.WALL))
        victims = ((front == Kind.WHITE.value) | (front == Kind.NEUTRAL.value)).sum(axis=0, dtype=np.int16)
        cost = np.where(heading == d, rules.move_cost + rules.trample_cost * victims, cost)
        clear |= (heading == d) & ~((front == Kind.RED.value) | (front == Kind.WALL.value)).any(axis=0)
    candidates = grid.core & rng.chance(Purpose.ADVANCE, rules.move_chance) & clear & (grid.energy >= cost)
    elected = elect(grid, candidates, rng.roll(Purpose.ADVANCE_PRIORITY))

    paid = grid.within(elected, 1) > 0
    charges = sum(grid.at(np.where(elected, cost, 0), [(0, 0), *DIRECTIONS]))
    source = np.full(goal.shape, NO_DIRECTION, np.int8)
    vacated = np.zeros_like(paid)
    for d in (0, 2, 4, 6):
        block = grid.within(elected & (heading == d), 1) > 0
        (arrived,) = grid.at(block, [DIRECTIONS[opposite(d)]])
        source[arrived] = opposite(d)
        vacated |= block & ~arrived
    trampled = grid.holds(Kind.WHITE) & (source != NO_DIRECTION)
    grid = grid.where(paid, energy=np.maximum(grid.energy - charges, 0))
    return grid.taking(source).emptied(vacated).noting(trampled, CellEvent.TRAMPLED)


def suppress(grid: Grid, rules: Rules, rng: HashRng) -> Grid:
    """The second half of phase 4: legitimate RED that has waited long enough strikes a WHITE."""
    watching = grid.legitimate & (grid.neighbours(Kind.WHITE) > 0)
    grid = grid.where(grid.holds(Kind.RED), alert=np.where(watching, np.minimum(grid.alert + 1, 63), 0))
    ready = (grid.alert > rules.reaction * (FULL - grid.stress) >> 30) & (grid.energy >= rules.strike_cost)
    target = random_neighbour(grid, grid.holds(Kind.WHITE), rng.roll(Purpose.STRIKE_TARGET))
    claims = claim(grid, watching & ready, target, rng.roll(Purpose.STRIKE_PRIORITY))
    grid = grid.where(claims.won, energy=grid.energy - rules.strike_cost, alert=0)
    return grid.eliminated(claims.taken, CellEvent.SUPPRESSED)


def white_attacks(grid: Grid, rules: Rules, rng: HashRng) -> Grid:
    """Phase 5: supported WHITE lay siege, and RED under a long enough siege is eliminated."""
    red = grid.holds(Kind.RED)
    white = grid.holds(Kind.WHITE)
    attackers = white & (grid.count(white & grid.surveyed.bold) >= rules.supporters)
    besieged = grid.count(attackers) >= rules.attackers
    grid = grid.where(red, siege=np.where(besieged, np.minimum(grid.siege + 1, 63), 0))
    return grid.eliminated(red & (grid.siege >= rules.buildup), CellEvent.OVERTHROWN)


def collapse(grid: Grid, rules: Rules, rng: HashRng) -> Grid:
    """Phase 6: a crowd scatters the block that it surrounds."""
    candidates = grid.core & (grid.within(grid.holds(Kind.WHITE), 2) >= rules.collapse_ring)
    elected = elect(grid, candidates, rng.roll(Purpose.COLLAPSE_PRIORITY))
    source = np.full(elected.shape, NO_DIRECTION, np.int8)
    for d, (dx, dy) in enumerate(DIRECTIONS):
        inner, outer = grid.at(elected, [(-dx, -dy), (-2 * dx, -2 * dy)])
        (has_room,) = grid.at(np.ones_like(elected), [(dx, dy)])
        source[inner & has_room] = d
        source[outer] = opposite(d)
    return grid.where(grid.within(elected, 1) > 0, energy=0).taking(source).noting(elected, CellEvent.COLLAPSED)


def reforming(grid: Grid, rules: Rules, rng: HashRng) -> Grid:
    """Phase 7: a loose RED steps toward other RED."""
    step = grid.surveyed.toward_red
    company = grid.neighbours(Kind.RED)
    better = (company == 0) | (grid.ahead(company, step) - 1 > company)
    claimants = grid.loose & grid.ahead(grid.holds(Kind.EMPTY), step) & better
    return _move(grid, claim(grid, claimants, step, rng.roll(Purpose.REFORM_PRIORITY)))


def counter_attack(grid: Grid, rules: Rules, rng: HashRng) -> Grid:
    """Phase 8: a loose RED with company makes its one kill."""
    able = grid.loose & (grid.neighbours(Kind.RED) > 0) & (grid.spent == 0)
    target = random_neighbour(grid, grid.holds(Kind.WHITE), rng.roll(Purpose.COUNTER_TARGET))
    claimants = able & rng.chance(Purpose.COUNTER, rules.counter_chance)
    claims = claim(grid, claimants, target, rng.roll(Purpose.COUNTER_PRIORITY))
    return grid.where(claims.won, spent=1).eliminated(claims.taken, CellEvent.COUNTERED)


def radicalization(grid: Grid, rules: Rules, rng: HashRng) -> Grid:
    """Phase 9: new cells spawn around each place where a WHITE fell."""
    fallen = grid.saw(*FALLEN)
    fertile = grid.holds(Kind.EMPTY) & ~fallen & (grid.count(fallen) > 0)
    spawned = fertile & rng.chance(Purpose.SPAWN, rules.spawn_chance)
    white = rng.chance(Purpose.SPAWN_KIND, rules.white_share)
    return (
        grid.born(spawned & white, Kind.WHITE).born(spawned & ~white, Kind.NEUTRAL).noting(spawned, CellEvent.SPAWNED)
    )


def rebuilding(grid: Grid, rules: Rules, rng: HashRng) -> Grid:
    """Phase 10: RED fills the gaps in its ranks."""
    red = grid.holds(Kind.RED)
    gaps = grid.holds(Kind.EMPTY) & (grid.within(grid.within(red, 1) >= rules.rebuild_threshold, 1) > 0)
    builders = red & (grid.energy >= rules.rebuild_cost) & rng.chance(Purpose.REBUILD, rules.rebuild_chance)
    target = random_neighbour(grid, gaps, rng.roll(Purpose.REBUILD_TARGET))
    claims = claim(grid, builders, target, rng.roll(Purpose.REBUILD_PRIORITY))
    grid = grid.where(claims.won, energy=grid.energy - rules.rebuild_cost)
    return grid.born(claims.taken, Kind.RED, rules.legitimacy).noting(claims.taken, CellEvent.REBUILT)


def conversion(grid: Grid, rules: Rules, rng: HashRng) -> Grid:
    """Phase 11: a NEUTRAL joins the side that surrounds it."""
    red = grid.neighbours(Kind.RED)
    white = grid.neighbours(Kind.WHITE)
    deciding = grid.holds(Kind.NEUTRAL) & rng.chance(Purpose.CONVERT, rules.convert_chance)
    assimilated = deciding & (red >= rules.red_to_convert) & (red > white)
    radicalized = deciding & (white >= rules.white_to_convert) & (white > red)
    grid = grid.born(assimilated, Kind.RED, rules.legitimacy).born(radicalized, Kind.WHITE)
    return grid.noting(assimilated | radicalized, CellEvent.CONVERTED)


def metrics(grid: Grid, rules: Rules, rng: HashRng) -> Grid:
    """Phase 12: casualties set the tension, and stress follows it."""
    casualties = sum(int(grid.saw(event).sum()) for event in (*FALLEN, CellEvent.OVERTHROWN))
    population = int(np.count_nonzero(grid.kind))
    tension = min(FULL, (fixed(rules.tension_gain) * casualties << 14) // (1 + population))
    stress = grid.stress + (fixed(rules.stress_rate) * (tension - grid.stress) >> 16)
    return replace(grid, tension=tension, stress=stress, totals=_totals_after_step(grid))


def commit(grid: Grid, rules: Rules, rng: HashRng) -> Grid:
    """Phase 13: the outcome is judged. The first one is kept."""
    red, white, neutral = (int(grid.holds(kind).sum()) for kind in (Kind.RED, Kind.WHITE, Kind.NEUTRAL))
    dominant = white == 0 or red << 16 >= fixed(rules.dominance) * (red + white + neutral)
    fallen = red == 0 and grid.saw(CellEvent.OVERTHROWN, CellEvent.DECAYED).any()  # RED is lost in no other way
    if not grid.outcome and (fallen or (dominant and grid.core.any())):
        outcome = "revolution" if fallen else "regime"
        grid = replace(grid, outcome=OUTCOMES.index(outcome), outcome_step=rng.step)
    return replace(grid, survey=None)


def _totals_after_step(grid: Grid) -> Values:
    converted = grid.saw(CellEvent.CONVERTED)
    places = {event.name.lower(): grid.saw(event) for event in CellEvent}
    places["converted_red"] = converted & grid.holds(Kind.RED)
    places["spawned_white"] = grid.saw(CellEvent.SPAWNED) & grid.holds(Kind.WHITE) & ~converted
    now = {name: int(np.count_nonzero(mask)) for name, mask in places.items()} | {"steps": 1}
    red = int(np.count_nonzero(grid.holds(Kind.RED)))
    red_before = red + now["overthrown"] + now["decayed"] - now["rebuilt"] - now["converted_red"]
    totals = {f"total_{name}": grid.totals[f"total_{name}"] + count for name, count in now.items()}
    return {"peak_red": max(grid.totals["peak_red"], red_before, red), **totals}


def _move(grid: Grid, claims: Claims) -> Grid:
    return grid.taking(claims.source).emptied(claims.won)


def _row_across(direction: int, distance: int) -> list[tuple[int, int]]:
    """The three offsets that lie across a straight direction, some way along it."""
    dx, dy = DIRECTIONS[direction]
    return [(distance * dx + side * dy, distance * dy + side * dx) for side in (-1, 0, 1)]
