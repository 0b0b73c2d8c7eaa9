"""A torus or a plane as a store for sparse stepping. Its cells stay where they are, in its bit grid."""

import math
from collections.abc import Generator, Iterator
from itertools import product
from typing import ClassVar

import numpy as np

from ferment.core.engine.base import Pass
from ferment.geometry.edges import Edges
from ferment.geometry.grid import Box
from ferment.gl.device import device
from ferment.gl.shaders import Shaders
from ferment.gl.target import Target
from ferment.models.life.gpu.bit_grid import BitGrid
from ferment.models.life.gpu.sparse import rects
from ferment.models.life.gpu.sparse.active_regions import merged, pack_regions
from ferment.models.life.gpu.sparse.changes import BoundsQuery, Located, all_found
from ferment.models.life.gpu.sparse.dirty_regions import DirtyRegions
from ferment.models.life.gpu.sparse.rects import TILE_SIZE, Rects
from ferment.models.life.gpu.sparse.round_length import SHORTEST_ROUND
from ferment.models.life.gpu.sparse.staging import Round, RoundRequest, StagingAtlas
from ferment.models.life.gpu.steppers.base import as_passes
from ferment.models.life.gpu.tiles import HALO, TILE
from ferment.util.future import Future, resolved

REGION_TILES = 32  # what handling a region costs, as tiles to step
FIRST_WAIT = 16  # dense steps between two comparisons of a busy grid with its last state
LONGEST_WAIT = 64
DEFAULT_STEP = 32  # generations. A longer dense step counts as several
COMPARED = 8  # generations, at most, that a comparison looks back, so that rounds of many lengths can use it
WALL_HALO = 8  # more cells of halo. step.frag looks up one region for a tile that may lie half in the next.


class BoundedStore:
    is_bounded: ClassVar[bool] = True

    def __init__(self, shaders: Shaders, grid: BitGrid, edges: Edges) -> None:
        self._grid = grid
        self._edges = edges
        self._whole = rects.from_boxes([Box(0, 0, *edges.size)])
        self._query = BoundsQuery(shaders)
        self._last_round: Future[Rects] = resolved(rects.NO_RECTS)
        self._busy = False  # if not, it is worth a wait to see how much of the grid is empty
        self._wait = self._next_comparison = 0

    def filled(self) -> None:
        """Note that it now holds a soup, which is active all over."""
        self._busy = True
        self._wait = self._next_comparison = FIRST_WAIT

    def release(self) -> None:
        self._query.release()

    # As a Store

    @property
    def bit_planes(self) -> list[Target]:
        return self._grid.fronts

    def catch_up(self) -> None:
        self._last_round.get()

    def find_contents(self, request: RoundRequest) -> Generator[Pass, None, Rects | None]:
        rule = request.rule
        if (self._busy and not request.choice.sparse) or not rule.keeps_background(request.length):
            return None
        pages = self._all_pages()
        with pages.uploaded() as pieces:
            self._query.begin(pieces, 1)
            inverted = bool(rule.background(request.generation))
            yield from as_passes(self._query.ask_contents(pieces, self.bit_planes, rule, inverted=inverted))
            return self._found_on_grid(self._query.answers(pieces, pages.rects).get())

    def plan(self, request: RoundRequest, dirty: Rects) -> Round | None:
        grid, wraps = self._grid, self._edges.wraps
        most = math.inf if request.choice.sparse else device().sparse_share * grid.alive.area.size.area
        if rects.areas(dirty).sum() > most * TILE.area * len(grid.bit_planes):
            return None
        halo = request.spread if wraps else request.spread + WALL_HALO
        regions = merged(rects.whole_tiles(self._reached(dirty, request.spread)), request.spread)
        packing = pack_regions(regions, halo, np.zeros(len(regions), np.bool_))
        if packing.size.area + REGION_TILES * len(regions) > most:
            return None

        sources = rects.whole_tiles(rects.grown(regions, halo))
        needed = rects.box_around(sources)
        crosses_edge = not Box(0, 0, *grid.size).holds(needed)
        if crosses_edge:
            for bit_plane in grid.bit_planes:
                background = request.rule.background(request.generation) if bit_plane is grid.alive else 0
                bit_plane.fill_halo(halo, wraps, background, needed)
        walls = grid.size if crosses_edge and not wraps else None
        return Round(request, packing, _in_place(sources), np.arange(len(sources)), walls=walls)

    def write_back(self, staging: StagingAtlas, planned: Round | None) -> Future[Rects]:
        self._last_round = resolved(rects.NO_RECTS)
        if planned:
            pieces, owners = rects.cut_at_pages(planned.packing.regions)
            answers = staging.write_back(planned, self.bit_planes, _in_place(pieces), owners)
            self._last_round = answers.then(self._found_on_grid)
        self._busy = False
        self._wait = self._next_comparison = 0
        return self._last_round

    # While the whole grid is stepped

    def dense_limit(self, limit: int) -> int:
        """The most generations that the next dense step should take."""
        return min(limit, COMPARED) if not self._next_comparison and limit >= SHORTEST_ROUND else limit

    def after_dense_step(self, dirty: DirtyRegions, generation: int, length: int) -> Iterator[Pass]:
        """Now and then, tell `dirty` where the backs, `length` ahead, differ from the fronts. It never waits."""
        self._busy = True
        if self._next_comparison or not self._grid.rule.keeps_background(length):
            self._next_comparison = max(0, self._next_comparison - max(1, length // DEFAULT_STEP))
            return
        pages = self._all_pages()
        with pages.uploaded() as pieces:
            self._query.begin(pieces, len(self._grid.bit_planes))
            for bit_plane in self._grid.bit_planes:
                yield from as_passes(self._query.ask_changes(pieces, bit_plane.front, bit_plane.back, inverted=False))
            changes = self._query.answers(pieces, pages.rects).then(self._found_on_grid)
        self._wait = self._next_comparison = min(max(1, 2 * self._wait), LONGEST_WAIT)
        dirty.learn(length, generation + length, changes)

    def _reached(self, dirty: Rects, spread: int) -> Rects:
        """The cells of the grid that lie near some boxes, on a torus also across its seams."""
        reached = rects.grown(dirty, spread)
        if self._edges.wraps and not Box(0, 0, *self._edges.size).holds(rects.box_around(reached)):
            laps = np.array(list(product((-1, 0, 1), repeat=2))) * self._edges.size
            reached = rects.moved(reached, laps[:, None]).reshape(-1, 4)
        return self._on_grid(reached)

    def _all_pages(self) -> Located:
        return _in_place(rects.cut_at_pages(rects.whole_tiles(self._whole)).rects)

    def _found_on_grid(self, answers: list[Rects]) -> Rects:
        return self._on_grid(all_found(answers))  # the last tiles may reach beyond it

    def _on_grid(self, found: Rects) -> Rects:
        found = rects.overlap(found, self._whole)
        return found[rects.has_cells(found)]


def _in_place(cells: Rects) -> Located:
    return Located(cells, cells[:, :2] // TILE_SIZE + HALO)
