"""Previous runs of a world, whose curves the plots keep after a restart, and how their settings differed."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ferment.app.undo.trace import Trace
from ferment.core.simulation.simulation import Simulation

MAX_PREVIOUS_RUNS = 3
SEED = "the seed"  # no parameter has a space in its name

RunSettings = dict[str, Any]


def settings_of(simulation: Simulation) -> RunSettings:
    """Return the settings that the user chose. Events are left out, as a restart has the same ones."""
    setup = simulation.setup
    grid = {} if simulation.is_open else {"the size": str(setup.size)}
    return {**simulation.chosen_parameters.as_dict(), **grid, "the topology": str(setup.topology), SEED: setup.seed}


class SettingsChange(NamedTuple):
    generation: int
    settings: RunSettings


@dataclass
class SettingsLog:
    """The settings under which each step of a run was taken."""

    changes: list[SettingsChange] = field(default_factory=list)

    def note(self, generation: int, settings: RunSettings) -> None:
        """Record the settings that apply from a generation on. They replace any later ones, from before a rewind."""
        while self.changes and self.changes[-1].generation >= generation:
            self.changes.pop()
        if not self.changes or self.changes[-1].settings != settings:
            self.changes.append(SettingsChange(generation, settings))

    def describe(self, name: str) -> str:
        """Return a setting's first value in words, and its last value if that differs."""
        first = self.changes[0].settings.get(name)
        last = self.changes[-1].settings.get(name)
        if first == last:
            return _formatted(first)
        since = max(change.generation for change in self._changes_of(name))
        return f"{_formatted(first)}, then {_formatted(last)} from step {since:,}"

    def _changes_of(self, name: str) -> list[SettingsChange]:
        pairs = zip(self.changes, self.changes[1:], strict=False)
        return [after for before, after in pairs if before.settings.get(name) != after.settings.get(name)]


class PreviousRun(NamedTuple):
    trace: Trace
    log: SettingsLog

    def differences(self, log: SettingsLog) -> list[str]:
        """Say in words how this run's settings differ from another's. A new seed alone gives an empty list."""
        names = [name for name in log.changes[-1].settings if self.log.describe(name) != log.describe(name)]
        words = [f"{name.removeprefix('the ')} {self.log.describe(name)}" for name in names if name != SEED]
        return [*words, "another seed"] if words and SEED in names else words


def with_previous_run(previous_runs: list[PreviousRun], newest: PreviousRun) -> list[PreviousRun]:
    """Return the list with a run added at its front. It replaces any run that had the same settings."""
    if not newest.log.changes or not newest.trace.latest:
        return previous_runs
    # One more than is shown, as the next run may repeat one of them.
    return [newest, *(previous_run for previous_run in previous_runs if previous_run.differences(newest.log))][
        : MAX_PREVIOUS_RUNS + 1
    ]


def _formatted(value: Any) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)
