"""A run in words: its verdict so far, and the run summary that says how it came to that."""

from collections.abc import Callable

import numpy as np

from ferment.core.model.fields import Array, Stats
from ferment.core.model.outcomes import Finding, Outcomes, RunSummary, Tally

Lines = Callable[[str], Array]

BLOCK = 9  # cells
# Where the narration and the summary change their words.
HIGH_STRESS = 0.25
STRESS_RISE = 0.15
GROWTH = 1.25  # of a side, since the start
NEAR_PEAK = 0.75


def has_fallen(stats: Stats) -> bool:
    """Whether under a third of RED's peak is left. A block or two often lingers long after that."""
    return bool(3 * stats["red"] < stats["peak_red"])


class RevolutionOutcomes(Outcomes):
    def cannot_end(self, stats: Stats) -> bool:
        return not (stats["red"] or stats["overthrown"] or stats["decayed"])

    def verdict(self, stats: Stats) -> str:
        if stats["outcome"] == "revolution":
            return f"Revolution at step {stats['outcome_step']:,}: no RED was left."
        if stats["outcome"] == "regime":
            return f"The regime won at step {stats['outcome_step']:,}."
        if stats["red"] and has_fallen(stats):
            lingering = "a block still stands" if stats["legitimate"] else "no block stands"
            return f"Most of RED has fallen: {stats['red']:,} of {stats['peak_red']:,} are left, and {lingering}."
        if stats["legitimate"]:
            return "Undecided: RED has a block standing."
        return "Undecided: no block of RED stands." if stats["red"] else "Undecided: there is no RED."

    def narration(self, stats: Stats, first: Stats) -> str:
        if not stats["red"]:
            return "There is no RED. Paint a block to give it power."
        if has_fallen(stats):
            return "The regime has fallen. A remnant is left."
        if not stats["legitimate"]:
            return "No block stands, and loose RED decays."
        if stats["red"] > GROWTH * first["red"] and stats["red"] > NEAR_PEAK * stats["peak_red"]:
            return "RED is gaining ground."
        blocks_lost = (first["legitimate"] - stats["legitimate"]) // BLOCK
        is_stressed = stats["stress"] >= HIGH_STRESS
        if blocks_lost > 1:
            return "Block after block falls, as stress lifts fear." if is_stressed else "Block after block is lost."
        if blocks_lost == 1:
            return "The first block is lost."
        if is_stressed:
            return "Stress has risen, and WHITE is losing its fear."
        if stats["white"] > GROWTH * first["white"]:
            return "WHITE's numbers have swollen."
        if stats["afraid"] > stats["bold"]:
            return "All is calm. Fear holds the crowds back."
        return "RED's blocks stand, though few are afraid of them."

    def has_summary(self, stats: Stats) -> bool:
        return bool(stats["outcome"]) or has_fallen(stats)

    def summary(self, stats: Stats, line: Lines) -> RunSummary | None:
        if not self.has_summary(stats):
            return None
        steps = line("generation")
        so_far = steps <= (stats["outcome_step"] or stats["generation"])
        steps = steps[so_far].astype(np.int64)
        red = line("red")[so_far].astype(np.int64)
        stress = line("stress")[so_far]
        if len(steps) < 2 or (stats["outcome"] != "regime" and 3 * red.max() < stats["peak_red"]):  # opened too late
            return RunSummary(_reason(stats, stress[-1:]), "", None, "", _tallies(stats))
        if stats["outcome"] == "regime":
            turn = len(red) - 1 - int(np.argmin(red[::-1]))
            held = f"It held throughout, and ended with {stats['red']:,} RED to {stats['white']:,} WHITE."
            why = f"RED was at its weakest, with {red[turn]:,}."
            reason = _reason(stats, stress)
        else:
            fall = _fall(red, stats["peak_red"])
            turn = _knee(steps[: fall + 1], red[: fall + 1])
            held = f"The regime held for {steps[fall]:,} steps, until under a third of RED was left."
            why = (
                f"RED then fell from {red[turn]:,} to {red[fall]:,} in {steps[fall] - steps[turn]:,} steps, "
                f"while stress went from {stress[turn]:.2f} to {stress[fall]:.2f}."
            )
            reason = _reason(stats, stress[turn : fall + 1])
        if steps[0]:
            why += f" Only the steps from {steps[0]:,}, where this run was opened, are taken into account."
        return RunSummary(reason, held, int(steps[turn]), why, _tallies(stats))

    def caveat(self, stats: Stats) -> str:
        if not stats["totals_from"]:
            return ""
        return f"Totals count from step {stats['totals_from']:,}, as the file that this run came from held none."


OUTCOMES = RevolutionOutcomes(
    names=("revolution", "regime"),
    plurals=("revolutions", "regime wins"),
    needs="RED",
    survival=("the regime", "revolution"),
    measures=("red", "white", "stress"),
    findings=(Finding("fallen", "Most of RED has fallen", "fallen regimes", ("red", "peak_red"), has_fallen),),
    summary_lines=("red", "stress"),
)


def _reason(stats: Stats, stress: Array) -> str:
    """The main cause of the outcome. `stress` is over the steps of RED's fall."""
    if stats["outcome"] == "regime":
        return "RED's blocks held, and it came to outnumber the rest." if stats["white"] else "RED outlasted all WHITE."
    if not stats["total_overthrown"] and not stats["total_decayed"]:
        return "RED was taken off the grid, by hand or by an event."
    if stats["total_decayed"] > stats["total_overthrown"]:
        return "With no block to make it legitimate, most of RED decayed."
    if stress[-1] - stress[0] >= STRESS_RISE:
        return "Stress rose until the crowds lost their fear, and besieged RED."
    return "The crowds besieged RED faster than it could rebuild."


def _fall(red: Array, peak: int) -> int:
    """The first row from which RED stays under a third of its peak."""
    return min(int(np.flatnonzero(3 * red >= peak)[-1]) + 1, len(red) - 1)


def _knee(steps: Array, red: Array) -> int:
    """Where a decline sets in: the row that stands farthest above the straight line from the first to the last."""
    line = np.interp(steps, [steps[0], steps[-1]], [red[0], red[-1]])
    return int(np.argmax(red - line))


def _tallies(stats: Stats) -> tuple[Tally, ...]:
    def totals(**words: str) -> dict[str, int]:
        return {phrase: stats[f"total_{name}"] for name, phrase in words.items()}

    joined_white = stats["total_converted"] - stats["total_converted_red"]
    return (
        Tally("RED lost", totals(overthrown="to sieges", decayed="to decay")),
        Tally("RED gained", totals(rebuilt="by rebuilding", converted_red="from NEUTRAL")),
        Tally("WHITE lost", totals(trampled="trampled", suppressed="struck down", countered="to counter-attacks")),
        Tally("WHITE gained", totals(spawned_white="by backlash") | {"from NEUTRAL": joined_white}),
    )
