"""A cell and a run, in words, from the real state."""

import numpy as np

from ferment.core.engine import Stats
from ferment.core.grid import Box
from ferment.core.patch import Patch
from ferment.models.revolution.grid import Grid
from ferment.models.revolution.phases import allies_needed
from ferment.models.revolution.terms import Event, Kind

REACH = 8
HAPPENED = {
    Event.TRAMPLED: "a WHITE was trampled here",
    Event.SUPPRESSED: "a WHITE was struck down here",
    Event.COUNTERED: "a WHITE fell to a counter-attack here",
    Event.OVERTHROWN: "a RED was overthrown here",
    Event.DECAYED: "a RED decayed here",
}


def explain_cell(patch: Patch) -> str:
    rules, kinds, here = patch.parameters, patch.fields["kind"], (REACH, REACH)
    cell = {name: int(values[here]) for name, values in patch.fields.items()}
    around = Grid.empty(Box.of(kinds).size, False).where(np.ones_like(kinds, bool), kind=kinds)

    if cell["kind"] == Kind.WHITE:
        # Within a step, fear and allies are what the survey found when it began.
        fear = cell.get("fear", around.within(around.holds(Kind.RED), rules.fear_radius)[here])
        allies = cell.get("allies", around.within(around.holds(Kind.WHITE), rules.support_radius)[here] - 1)
        needed = allies_needed(fear, rules, patch.memory["stress"])
        mood, word = "bold" if allies >= needed else "afraid", "ally" if needed == 1 else "allies"
        return f"WHITE, {mood}: sees {fear} RED, needs {needed} {word}, has {max(allies, 0)}"
    if cell["kind"] == Kind.RED:
        facts = [f"energy {cell['energy']}"]
        if not around.legitimate[here]:
            facts += [f"timer {cell['timer']}", "has made its one kill" if cell["spent"] else "can still kill once"]
        facts += [f"on alert for {cell['alert']}"] * (cell["alert"] > 0)
        facts += [f"under siege for {cell['siege']} of {rules.buildup} steps"] * (cell["siege"] > 0)
        standing = "a core" if around.core[here] else "legitimate" if around.legitimate[here] else "loose"
        return f"RED, {standing}: {', '.join(facts)}"
    if cell["kind"] == Kind.NEUTRAL:
        red, white = around.neighbours(Kind.RED)[here], around.neighbours(Kind.WHITE)[here]
        return (
            f"NEUTRAL: beside {red} RED and {white} WHITE; joins the larger side "
            f"at {rules.red_to_convert} RED or {rules.white_to_convert} WHITE"
        )
    return next((f"Empty: {words}" for event, words in HAPPENED.items() if cell["events"] >> event & 1), "Empty")


def verdict(stats: Stats) -> str:
    if stats["outcome"] == "revolution":
        return f"Revolution at step {stats['outcome_step']:,}: no RED was left."
    if stats["outcome"] == "regime":
        return f"The regime won at step {stats['outcome_step']:,}."
    if stats["legitimate"]:
        return "Undecided: RED has a block standing."
    return "Undecided: no block of RED stands." if stats["red"] else "Undecided: there is no RED."
