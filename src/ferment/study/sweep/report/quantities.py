"""The shares and means that the report shows, what it calls them, and their order of interest."""

from typing import NamedTuple

from ferment.study.sweep.folder import Folder
from ferment.study.sweep.measuring import BOOL, NUMBER
from ferment.study.sweep.plan import LIFESPAN, REACHED, SETTLED, UNDECIDED

MAX_MEASURED = 12  # of the user's own columns
STEPS_TO_REACH = "steps_to_reach"  # the stop condition. A run that never reached it counts as the step limit


class Quantity(NamedTuple):
    column: str
    title: str  # above a plot
    phrase: str  # in a sentence
    is_share: bool = False
    is_difference: bool = False


class Quantities(NamedTuple):
    shares: list[Quantity]
    means: list[Quantity]
    measured: list[Quantity]
    by_interest: list[Quantity]  # all but the share of undecided runs, which follows from the others

    @classmethod
    def of(cls, folder: Folder) -> "Quantities":
        """What the user asked about is of most interest: the stop condition, and then their own measure."""
        outcomes = folder.plan.model.outcomes
        stops = _stops(folder)
        measured = _measured(folder)
        findings = [
            Quantity(each.name, each.title, f"the share of {each.plural}", True)
            for each in outcomes.findings
            if all(f"final_{name}" in folder.columns for name in each.needs)
        ]
        endings = [
            Quantity(name, f"Outcome: {name}", f"the share of {plural}", True)
            for name, plural in zip(outcomes.names, outcomes.plurals, strict=True)
        ]
        undecided = [Quantity(UNDECIDED, f"Outcome: {UNDECIDED}", "", True)] if endings else []
        finals = [
            Quantity(f"final_{name}", f"Final {name}", f"the mean final {name}")
            for name in outcomes.measures
            if f"final_{name}" in folder.columns
        ]
        length = [Quantity("steps", "Steps in a run", "the mean length of a run")] if endings and not stops else []
        shown = [*stops, *endings, *undecided, *findings, *finals, *length]
        return cls(
            [each for each in shown if each.is_share],
            [each for each in shown if not each.is_share],
            measured,
            [*stops, *measured, *findings, *endings, *length, *finals],
        )

    @property
    def shown(self) -> list[Quantity]:
        return [*self.shares, *self.means, *self.measured]

    @property
    def differences(self) -> list[Quantity]:
        return [each._replace(is_difference=True) for each in self.shown if each in self.by_interest]


def _stops(folder: Folder) -> list[Quantity]:
    if condition := folder.plan.condition:
        return [
            Quantity(REACHED, f"Reached {condition}", f"the share of runs that reached “{condition}”", True),
            Quantity(STEPS_TO_REACH, f"Steps until {condition}", f"the mean number of steps until “{condition}”"),
        ]
    if folder.plan.file.until_settled:
        return [
            Quantity(SETTLED, "Settled", "the share of runs that settled", True),
            Quantity(LIFESPAN, "Lifespan, of those that settled", "the mean lifespan of the runs that settled"),
        ]
    return []


def _measured(folder: Folder) -> list[Quantity]:
    """The user's columns, in the order in which their function gave them."""
    phrases = {name: f"the share of runs with “{name}”" for name in folder.measured(BOOL)}
    shares = set(phrases)
    phrases |= {name: f"the mean “{name}”" for name in folder.measured(NUMBER)}
    names = [name for name in folder.columns if name in phrases][:MAX_MEASURED]
    return [Quantity(name, name, phrases[name], name in shares) for name in names]
