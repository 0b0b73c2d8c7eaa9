"""Earlier runs of a world, whose curves the plots keep after a restart, and how their settings differed."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ferment.app.history.trace import Trace
from ferment.core.simulation.simulation import Simulation

MAX_GHOSTS = 3
SEED = "the seed"  # no parameter has a space in its name

Settings = dict[str, Any]


def settings_of(simulation: Simulation) -> Settings:
    """What the user chose. Events are left out, as a restart has the same ones."""
    setup = simulation.setup
    grid = {} if simulation.is_open else {"the size": str(setup.size)}
    return {**simulation.chosen_parameters.as_dict(), **grid, "the topology": str(setup.topology), SEED: setup.seed}


class Change(NamedTuple):
    generation: int
    settings: Settings


@dataclass
class SettingsLog:
    """Those under which a run's steps were taken."""

    changes: list[Change] = field(default_factory=list)

    def note(self, generation: int, settings: Settings) -> None:
        """Steps were taken from this generation on, in place of any that had been before a rewind."""
        while self.changes and self.changes[-1].generation >= generation:
            self.changes.pop()
        if not self.changes or self.changes[-1].settings != settings:
            self.changes.append(Change(generation, settings))

    def course(self, name: str) -> str:
        """A setting's first value, and its last if that is another."""
        first = self.changes[0].settings.get(name)
        last = self.changes[-1].settings.get(name)
        if first == last:
            return _shown(first)
        since = max(change.generation for change in self._turns(name))
        return f"{_shown(first)}, then {_shown(last)} from step {since:,}"

    def _turns(self, name: str) -> list[Change]:
        pairs = zip(self.changes, self.changes[1:], strict=False)
        return [after for before, after in pairs if before.settings.get(name) != after.settings.get(name)]


class Ghost(NamedTuple):
    trace: Trace
    log: SettingsLog

    def differences(self, log: SettingsLog) -> list[str]:
        """From another run, in words. Another seed alone is no other setting."""
        names = [name for name in log.changes[-1].settings if self.log.course(name) != log.course(name)]
        words = [f"{name.removeprefix('the ')} {self.log.course(name)}" for name in names if name != SEED]
        return [*words, "another seed"] if words and SEED in names else words


def with_ghost(ghosts: list[Ghost], newest: Ghost) -> list[Ghost]:
    """The newest first. It takes the place of one with the same settings."""
    if not newest.log.changes or not newest.trace.latest:
        return ghosts
    # One more than is shown, as the next run may repeat one of them.
    return [newest, *(ghost for ghost in ghosts if ghost.differences(newest.log))][: MAX_GHOSTS + 1]


def _shown(value: Any) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)
