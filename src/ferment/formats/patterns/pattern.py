"""What a pattern file holds, whatever its format. rule_lookup.py fills in the rule."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import reduce
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from ferment.core.model.base import Model
from ferment.core.search_path import SearchPath
from ferment.formats.patterns.bounds import EXACT_BOUNDS, Bounds
from ferment.formats.patterns.rle.notes import as_notes
from ferment.formats.patterns.runs import Runs, find_runs
from ferment.geometry.grid import NOWHERE, Block, Box, Cells, Size
from ferment.geometry.pages import PAGE, PagedCells
from ferment.geometry.size_limits import LAST_GENERATION
from ferment.models import DEFAULT_MODEL, canonical_rule
from ferment.models.life.rules.marks import WALL
from ferment.util.errors import BadInput, quoted, warn

MAX_COMMENTS = 100_000  # lines
MAX_COMMENT_TEXT = 4_000_000  # characters, so that any snapshot's header can hold them
COMMENT_LIMIT = f"{MAX_COMMENTS:,} lines and {MAX_COMMENT_TEXT:,} characters"


def read_generation(text: str) -> int | None:
    """Return the generation that a text gives, or None if it is no number from 0 to 2^63."""
    digits = text.replace(",", "")
    return int(digits) if re.fullmatch("[0-9]{1,30}", digits) and int(digits) <= LAST_GENERATION else None


def as_comment(line: str) -> str:
    """Return a line as a name, an author or a remark: #N, #O or #C, and then a space and its text."""
    line = line.rstrip()
    if re.match(r"#[CNO](\s|$)", line):
        return f"{line[:2]} {line[3:]}".rstrip()
    return f"#C {re.sub(r'^#([cD]( |$))?', '', line).strip()}".rstrip()


class CellSource(Protocol):
    """Some of a pattern's cells, held in whatever form is smallest."""

    @property
    def box(self) -> Box: ...
    @property
    def population(self) -> int: ...
    @property
    def highest_state(self) -> int: ...
    @property
    def least_pages(self) -> int: ...
    def blocks(self) -> Iterator[Block]: ...

    @property
    def is_scattered(self) -> bool:
        """Whether an open world should take it as pages, which is quicker than as many small blocks."""

    def paged(self, x: int, y: int) -> PagedCells:
        """Its cells as the pages of an open world, with its (0, 0) at some place."""


@dataclass
class Pattern:
    """A reader fills this in. Coordinates are Golly's; under B0 the cells are those unlike the background."""

    name: str  # of the file, for messages
    format: str = ""
    rule_override: str | None = None
    folder: Path | None = None  # where a model file that its rule names may be
    running: Model[Any] | None = None  # the model that it is to be laid under, if that is known
    search_path: SearchPath = field(default_factory=SearchPath)  # where a rule table may be
    model: Model[Any] = DEFAULT_MODEL
    values: Mapping[str, Any] = field(default_factory=dict)  # the parameters that the rule stands for
    table: str | None = None  # the rule's name, if it is a missing or faulty table and the user has chosen another
    marked: int = 0  # how many states its rule has, if that is History or Super. `parts` then hold only the live cells
    with_marks: "Pattern | None" = None  # the same file, whose `parts` hold those states
    keeps_marks: bool = False  # whether this is that one
    state_map: Cells | None = None  # what each state that is written stands for, unless itself
    notes: str = ""  # the text that follows its cells
    left_out: str = ""  # what the file holds and its world does not, in a few words
    bounds: Bounds | None = None
    exact_bounds: bool = False  # whether Ferment saved it, on a grid that Golly might enlarge
    enlarged_from: Size | None = None  # the size that its rule states, if `bounds` are larger
    true_cells: bool = False  # whether its format holds the live cells even under B0
    stated_rule: str = ""  # as the file has it, and if it can be read, without bounds or marks
    rule_line: int = 0  # 0 if the file names no rule
    parts: list[CellSource] = field(default_factory=list)
    position: tuple[int, int] | None = None  # of the parts' (0, 0); None if the file does not say
    header: Size | None = None
    generation: int = 0
    comments: list[str] = field(default_factory=list)  # as RLE lines, such as "#N Glider"
    comment_length: int = 0
    rules_seen: int = 0

    def error(self, line: int, cause: str) -> BadInput:
        return BadInput(f"{self.name}, line {max(line, 1)}: {cause}")

    def warn(self, line: int, cause: str) -> None:
        warn(str(self.error(line, cause)))

    def warn_of_second(self, line: int) -> None:
        self.warn(line, "a second pattern starts here, and is kept only as a note. Give it a file of its own.")

    @property
    def parameters(self) -> Any:
        return self.model.parameters.checked(self.values)

    @property
    def rule(self) -> str:
        rule = self.table or self.model.pattern_files.rule_text(self.parameters)
        return rule + self.bounds.text if self.bounds else rule

    @property
    def runs(self) -> list[Runs]:
        return [part for part in self.parts if isinstance(part, Runs)]

    @property
    def population(self) -> int:
        return sum(part.population for part in self.parts)

    @property
    def highest_state(self) -> int:
        return max((part.highest_state for part in self.parts), default=0)

    @property
    def least_pages(self) -> int:
        """A lower bound on the pages that an open world needs. A few bytes can ask for more than any machine has."""
        return max([self.population // PAGE**2, *(part.least_pages for part in self.parts)])

    @property
    def box(self) -> Box:
        """The box around all the cells, in their own coordinates."""
        return reduce(Box.union, (part.box for part in self.parts), NOWHERE)

    def blocks(self) -> Iterator[Block]:
        for part in self.parts:
            yield from part.blocks()

    def bands(self) -> Iterator[Cells]:
        """Yield the cells of `box`, in bands of whole rows."""
        return map(self.read, self.box.bands())

    def read(self, box: Box) -> Cells:
        cells = np.zeros(box.shape, np.uint8)
        for part in self.parts:
            if part.box.overlap(box).empty:
                continue
            for x, y, block in part.blocks():
                if not (shared := Box.of(block, x, y).overlap(box)).empty:
                    cells[shared.moved(-box.x, -box.y).slices] |= block[shared.moved(-x, -y).slices]
        return cells

    def add_cells(self, cells: Cells, top: int = 0) -> None:
        """Add an array of states as the file writes them, with its top left at (0, `top`)."""
        x, y, length, state = find_runs(self.decode_states(cells))
        if x.size:
            self.parts.append(Runs.of(x, y + top, length, state))

    def add_comment(self, line: str) -> None:
        if line == EXACT_BOUNDS:  # it is written again wherever it is still true
            return
        self.comments.append(as_comment(line))
        self.comment_length += len(line)
        self.limit_comments(len(self.comments))

    def limit_comments(self, count: int) -> None:
        if count > MAX_COMMENTS or self.comment_length > MAX_COMMENT_TEXT:
            raise BadInput(f"{self.name}: its comments pass the limit of {COMMENT_LIMIT}. Shorten them.")

    def add_notes(self, text: str) -> None:
        """Keep the text that follows the cells. If it is too long it is dropped with a warning, and not refused."""
        if len(self.comments) + text.count("\n") < MAX_COMMENTS and self.comment_length + len(text) <= MAX_COMMENT_TEXT:
            self.comments += as_notes(text)
        elif text:
            self.left_out = "the text after its cells"
            warn(f"{self.name}: {self.left_out} passes the limit of {COMMENT_LIMIT}, so saved copies will lack it.")

    def decode_states(self, states: Cells) -> Cells:
        """Return the states that written ones stand for, without marks unless this pattern keeps those."""
        if self.state_map is not None:
            states = self.state_map[states]
        return states & np.uint8(1) if self.marked and not self.keeps_marks else states

    @property
    def mark_states(self) -> int:
        """How many states a world needs to hold its marks, or 0 if its rule has none."""
        return max(self.marked, self.with_marks.highest_state + 1) if self.with_marks else 0

    def warn_of_lost_marks(self, why: str) -> None:
        if self.with_marks and self.with_marks.highest_state > 1:
            walls = ", walls too, so it may run differently" if self.with_marks.highest_state >= WALL else ""
            self.warn(self.rule_line, f"{why}. The pattern's History marks are left out{walls}.")

    def holds_true_cells(self, parameters: Any) -> bool:
        """Whether, under B0, the file holds the live cells and not those unlike the background.

        MCell's files do. So did those of Larger than Life with bounds, before its rule was written with lists.
        """
        first_form = re.search(r"(?i),\s*m[01]\s*,", self.stated_rule)
        return self.true_cells or bool(first_form and self.bounds and parameters.parsed_rule.larger)

    def check_rule(self, rule: str) -> None:
        """Warn if the cells were made for another rule than the one that a scenario lays them under."""
        if self.stated_rule and rule not in (self.stated_rule, canonical_rule(self.stated_rule)):
            cause = f"these cells were made for {quoted(self.stated_rule)}, and the scenario has {rule}"
            self.warn(self.rule_line, f"{cause}. They may not behave as they should.")

    def check_states(self, states: int) -> None:
        if not states:
            raise self.error(self.rule_line, "a pattern holds states, and this model's cells are amounts.")
        if self.highest_state >= states:
            cause = f"the pattern has cells in state {self.highest_state}, but the rule has only {states} states."
            raise self.error(self.rule_line, f"{cause} Fix the header or pass --rule.")

    def _starts_in_the_corner(self, grid: Size) -> bool:
        """Whether it goes at the top left, as in Golly when the header's size is of no use on the rule's own grid."""
        if not (self.bounds and self.header) or any(
            own not in (0, side) for own, side in zip(self.bounds.size, grid, strict=True)
        ):
            return False
        return not all(0 < stated <= side for stated, side in zip(self.header, grid, strict=True))

    def place_on(self, grid: Size, called: str = "") -> tuple[int, int]:
        """Return where the pattern's (0, 0) falls on a bounded grid, or refuse it if it does not fit."""
        box = self.box
        called = called or f"{grid} grid"
        whole = Box(0, 0, *grid)
        middle = (grid.width // 2, grid.height // 2)
        if box.width > grid.width or box.height > grid.height:
            cause = f"the pattern is {box.size} cells and does not fit on a {called}."
            raise self.error(self.rule_line, f"{cause} Pass a larger --size.")
        if self.position and self.bounds and self.bounds.topology:
            x, y = middle[0] + self.position[0], middle[1] + self.position[1]
            if not whole.holds(box.moved(x, y)):
                cause = f"the pattern's position puts cells outside the {called}."
                raise self.error(self.rule_line, f"{cause} Pass a larger --size.")
            return x, y
        # With no position that means anything on this grid, it goes in the middle, as in Golly.
        places = [(middle[0] + self.position[0], middle[1] + self.position[1])] if self.position else []
        if self.header and not places and self._starts_in_the_corner(grid):
            places.append((0, 0))
        if self.header:
            places.append((middle[0] - self.header.width // 2, middle[1] - self.header.height // 2))
        centred = middle[0] - box.width // 2 - box.x, middle[1] - box.height // 2 - box.y
        return next((place for place in places if whole.holds(box.moved(*place))), centred)
