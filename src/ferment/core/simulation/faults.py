"""Warns of invalid cells: those that a count finds, and those that came and went between two counts."""

from typing import TYPE_CHECKING, Any, NamedTuple

from ferment.core.model.fields import Field, Stats
from ferment.util.errors import warn
from ferment.util.future import Future

if TYPE_CHECKING:
    from ferment.core.engine.base import Engine

WAIT_EVERY = 64  # generations


class EarlierFault(NamedTuple):
    """A cell that was invalid when a step met it."""

    generation: int
    cell: tuple[int, int]
    field: Field | None  # None if its loop had been cut off

    def __str__(self) -> str:
        if not self.field:
            return f"in generation {self.generation:,} a loop was cut off in cell {self.cell}"
        value = "none of its states" if self.field.states else "not finite (nan or inf)"
        return f"in generation {self.generation:,} {self.field.name} of cell {self.cell} was {value}"


class Faults:
    """One world's warnings. Trouble that goes on from one look to the next gets only one."""

    def __init__(self, engine: "Engine[Any]") -> None:
        self.engine = engine  # Simulation replaces it along with its own
        self.first = ""  # of all its warnings
        self._are_known = False  # whether the last count had invalid cells, and they have had their warning
        self._known_until = -1  # a fault up to this generation is part of what has had its warning
        self._kept: EarlierFault | None = None  # from an engine that has been replaced
        self._asked: Future[bool] | None = None  # by `poll`
        self._asked_at = -1
        self._waited_at: int | None = None  # by `has_fault_throttled`

    def report(self, stats: Stats) -> bool:
        """Warn if these statistics are the first to count invalid cells. Returns whether it warned."""
        if not stats.get("invalid"):
            self._are_known = False
            return False
        if self._are_known:
            self._known_until = max(self._known_until, stats["generation"])
            return False
        if stats["generation"] != self.engine.generation:
            self._report_late(stats)
            return True
        if not (fault := self.engine.first_fault()):  # the world has been edited since it was counted
            return self.report_earlier()
        earlier = self._take_new()
        self._are_known = True
        message = f"{fault}. In generation {stats['generation']:,} there are invalid cells: {stats['invalid']:,}."
        is_older = earlier and earlier.generation < stats["generation"]
        self._warn(f"{message} Before that, {earlier}." if is_older else message)
        return True

    def report_earlier(self) -> bool:
        """Warn of an invalid cell that a step has met since the last call. Returns whether it did, and waits."""
        earlier = self._take_new()
        if not earlier or self._are_known:
            return False
        self._warn(f"{self.engine.model.title}: {earlier}. What follows rests on that invalid cell.")
        return True

    def poll(self) -> bool:
        """Whether `report_earlier` has been found to be worth its wait. This itself does not wait."""
        found = False
        if self._asked and self._asked.ready():
            found = self._asked.get()
            self._asked = None
        if not self._asked and not found and self._asked_at != self.engine.generation:
            self._asked, self._asked_at = self.engine.has_earlier_fault(), self.engine.generation
        return found

    def has_fault_throttled(self) -> bool:
        """Whether the engine has an earlier fault. That takes a wait, so a loop of short steps seldom asks."""
        if self._waited_at is not None and abs(self.engine.generation - self._waited_at) < WAIT_EVERY:
            return False
        self._waited_at = self.engine.generation
        return self.engine.has_earlier_fault().get()

    def has_earlier(self) -> bool:
        """Whether a step has met an invalid cell that has had no warning. It waits."""
        return self._kept is not None or self.engine.has_earlier_fault().get()

    def keep_until(self, generation: int) -> None:
        """Call this before the world goes back to a generation, so that a fault up to there still gets its warning."""
        earlier = self.engine.take_earlier_fault()
        if earlier and earlier.generation <= generation:
            self._kept = self._kept or earlier

    def forget_after(self, generation: int) -> None:
        """Treat any fault after this generation as new, since an edit has changed what follows."""
        self._known_until = min(self._known_until, generation)

    def reset(self) -> None:
        """Treat any further fault as new, since the model is another."""
        self._are_known = False
        self._known_until = -1

    def _report_late(self, stats: Stats) -> None:
        """The world has moved on since it was counted. So say what is known, each thing with its own generation."""
        counted = f"in generation {stats['generation']:,} there were invalid cells: {stats['invalid']:,}"
        earlier = self._take_new()
        first, *others = [counted] if earlier is None else [str(earlier), counted]
        title = f"{self.engine.model.title}: "
        sentences = [f"{title}{first}.", *(f"{each.capitalize()}." for each in others)]
        if fault := self.engine.first_fault():
            sentences.append(f"Now, in generation {self.engine.generation:,}, {fault.removeprefix(title)}.")
        self._are_known = True
        self._warn(" ".join(sentences))

    def _take_new(self) -> EarlierFault | None:
        logged = self.engine.take_earlier_fault()
        earlier, self._kept = self._kept or logged, None
        if not earlier:
            return None
        is_new = earlier.generation > self._known_until
        self._known_until = self.engine.generation
        return earlier if is_new else None

    def _warn(self, message: str) -> None:
        self.first = self.first or message
        self._known_until = self.engine.generation
        warn(message)
