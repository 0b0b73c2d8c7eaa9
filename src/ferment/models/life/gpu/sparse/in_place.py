"""Lets a large torus or plane step only its restless parts, while those are few. Its cells stay where they are."""

from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from functools import partial
from itertools import product

import numpy as np

from ferment.core.engine.base import Pass
from ferment.geometry.edges import Edges
from ferment.geometry.grid import Box, Size
from ferment.gl.device import device
from ferment.gl.shaders import Shaders
from ferment.models.life.gpu.bit_grid import BitGrid
from ferment.models.life.gpu.sparse import rects
from ferment.models.life.gpu.sparse.active_regions import Layout, lay_out, merged
from ferment.models.life.gpu.sparse.changes import Located, all_found
from ferment.models.life.gpu.sparse.dirty_regions import Unrest
from ferment.models.life.gpu.sparse.rects import TILE_SIZE, Rects
from ferment.models.life.gpu.sparse.round_length import FARTHEST_SPREAD, SPREAD, Pace
from ferment.models.life.gpu.sparse.staging import Bench, Round
from ferment.models.life.gpu.tiles import MARGIN, TILE
from ferment.util.errors import OutOfRoom
from ferment.util.future import Future, resolved

MAX_AWAKE = 0.55  # of the grid, rims included
WINDOW_TILES = 32  # what handling a window costs, as tiles to step
FIRST_WAIT = 16  # dense steps between two surveys of a busy grid
LONGEST_WAIT = 64
DEFAULT_STEP = 32  # generations. A longer dense step counts as several
SURVEYED = 8  # generations, at most, that a survey looks back, so that rounds of many lengths can use it
WALL_RIM = 8  # more cells of rim. step.frag looks up one window for a tile that may lie half in the next.

Ending = Callable[[], int]  # changes the cells, and returns by how many generations


def can_sleep(tiles: Size) -> bool:
    return tiles.area >= device().sparse_from


class Sleep:
    def __init__(self, shaders: Shaders, board: BitGrid, edges: Edges) -> None:
        self._shaders = shaders
        self._board = board
        self._edges = edges
        self._grid = rects.from_boxes([Box(0, 0, *edges.size)])
        self._bench = Bench(shaders)
        self._unrest = Unrest(shaders, board.rule.range)
        self._pace = Pace(board.rule.range)
        self._last_round: Future[Rects] = resolved(rects.NO_RECTS)
        self._busy = False  # if not, it is worth a wait to see how much of the grid is empty
        self._wait = self._next_survey = 0

    def filled(self) -> None:
        """It holds a soup."""
        self._busy = True
        self._wait = self._next_survey = FIRST_WAIT

    def edited(self, box: Box) -> None:
        self._unrest.edited(box)

    def rule_changed(self) -> None:
        self._unrest = Unrest(self._shaders, self._board.rule.range)
        self._pace = Pace(self._board.rule.range)

    def release(self) -> None:
        self._bench.release()

    # While little is awake

    def try_round(self, generation: int, limit: int, specialise: bool | None) -> Generator[Pass, None, Ending | None]:
        """All but the change to the cells. Returns None if the whole grid had better be stepped."""
        rule = self._board.rule
        self._last_round.get()
        length, restless = self._known_unrest(generation, limit)
        if restless is None and not self._busy and rule.keeps_background(length):
            yield from self._survey_contents(generation)
            restless = self._unrest.restless(length, generation)
        self._busy = True
        if restless is None:
            return None
        if not len(restless):
            return partial(self._end_round, generation, length, None)
        if layout := self._layout(restless, length * rule.range):
            if limit >= self._pace.length:
                self._pace.review(restless)
            job = Round(rule, generation, length, limit, specialise, layout)
            with suppress(OutOfRoom):  # there is no room for the bench, and the whole grid needs none
                yield from self._step(job)
                return partial(self._end_round, generation, length, job)
        self._unrest.forget(length)
        self._pace = Pace(rule.range)
        self._bench.release()
        return None

    def _end_round(self, generation: int, length: int, job: Round | None) -> int:
        if job:
            pieces, owners = rects.cut_at_pages(job.layout.windows)
            answers = self._bench.write_back(job, self._board.fronts, _in_place(pieces), owners)
            self._last_round = answers.then(self._found_on_grid)
        else:
            self._last_round = resolved(rects.NO_RECTS)
        self._unrest.learn(length, generation + length, self._last_round)
        self._busy = False
        self._wait = self._next_survey = 0
        return length

    def _known_unrest(self, generation: int, limit: int) -> tuple[int, Rects | None]:
        """A round of the usual length or, if nothing is known about that, the nearest that a known period divides."""
        usual = min(limit, self._pace.length)
        longest = min(limit, max(usual, FARTHEST_SPREAD // self._board.rule.range))
        multiples = [n for period in self._unrest.periods for n in range(period, longest + 1, period)]
        for length in sorted({usual, *multiples}, key=lambda n: abs(n - usual)):
            if (restless := self._unrest.restless(length, generation)) is not None:
                return length, restless
        return usual, None

    def _layout(self, restless: Rects, spread: int) -> Layout | None:
        most = MAX_AWAKE * self._board.alive.area.size.area
        if rects.areas(restless).sum() > most * TILE.area * len(self._board.planes):
            return None
        reached = rects.grown(restless, spread)
        if self._edges.wraps and not Box(0, 0, *self._edges.size).holds(rects.box_around(reached)):
            laps = np.array(list(product((-1, 0, 1), repeat=2))) * self._edges.size
            reached = rects.moved(reached, laps[:, None]).reshape(-1, 4)
        windows = merged(rects.whole_tiles(self._on_grid(reached)), spread)
        layout = lay_out(windows, self._rim(spread), np.zeros(len(windows), np.bool_))
        return layout if layout.size.area + WINDOW_TILES * len(windows) <= most else None

    def _rim(self, spread: int) -> int:
        return spread if self._edges.wraps else spread + WALL_RIM

    def _step(self, job: Round) -> Generator[Pass, None, None]:
        board = self._board
        rim = self._rim(job.length * job.rule.range)
        sources = rects.whole_tiles(rects.grown(job.layout.windows, rim))
        needed = rects.box_around(sources)
        if not Box(0, 0, *board.size).holds(needed):
            for plane in board.planes:
                background = job.rule.background(job.generation) if plane is board.alive else 0
                plane.fill_halo(rim, self._edges.wraps, background, needed)
            if not self._edges.wraps:
                job = job._replace(walls=board.size)
        yield from self._bench.step(job, board.fronts, _in_place(sources), np.arange(len(sources)))

    def _survey_contents(self, generation: int) -> Iterator[Pass]:
        """Empty space has the period of the background."""
        board = self._board
        survey = self._bench.survey
        pages = self._all_pages()
        with pages.table() as table:
            survey.begin(table, 1)
            inverted = bool(board.rule.background(generation))
            for _ in survey.ask_contents(table, board.fronts, board.rule, inverted=inverted):
                yield Pass("step", False)
            found = self._found_on_grid(survey.answers(table, pages.rects).get())
        self._unrest.learn(1 if board.rule.keeps_background(1) else 2, generation, resolved(found))

    # While the whole grid is stepped

    def dense_limit(self, limit: int) -> int:
        return min(limit, SURVEYED) if not self._next_survey and limit >= SPREAD else limit

    def after_dense_step(self, generation: int, length: int) -> Iterator[Pass]:
        """Now and then, compare the planes' backs, which are `length` ahead, with their fronts. It never waits."""
        if self._next_survey or not self._board.rule.keeps_background(length):
            self._next_survey = max(0, self._next_survey - max(1, length // DEFAULT_STEP))
            return
        survey = self._bench.survey
        pages = self._all_pages()
        with pages.table() as table:
            survey.begin(table, len(self._board.planes))
            for plane in self._board.planes:
                for _ in survey.ask_changes(table, plane.front, plane.back, inverted=False):
                    yield Pass("step", False)
            changes = survey.answers(table, pages.rects).then(self._found_on_grid)
        self._wait = self._next_survey = min(max(1, 2 * self._wait), LONGEST_WAIT)
        self._unrest.learn(length, generation + length, changes)

    def _all_pages(self) -> Located:
        return _in_place(rects.cut_at_pages(rects.whole_tiles(self._grid)).rects)

    def _found_on_grid(self, answers: list[Rects]) -> Rects:
        return self._on_grid(all_found(answers))  # the last tiles may reach beyond it

    def _on_grid(self, found: Rects) -> Rects:
        found = rects.overlap(found, self._grid)
        return found[rects.has_cells(found)]


def _in_place(cells: Rects) -> Located:
    return Located(cells, cells[:, :2] // TILE_SIZE + MARGIN)
