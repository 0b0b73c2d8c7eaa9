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
from ferment.models.life.gpu.sparse.active_regions import Packing, pack_regions
from ferment.models.life.gpu.sparse.changes import BoundsQuery, Located, all_found
from ferment.models.life.gpu.sparse.costs import Extent, extent_with_halos, regions_cost
from ferment.models.life.gpu.sparse.dirty_regions import DirtyRegions
from ferment.models.life.gpu.sparse.merging import merged
from ferment.models.life.gpu.sparse.rects import TILE_LEVELS, Numbers, Rects
from ferment.models.life.gpu.sparse.round_length import SHORTEST_ROUND
from ferment.models.life.gpu.sparse.staging import Round, RoundRequest, StagingAtlas
from ferment.models.life.gpu.steppers.base import as_passes
from ferment.models.life.gpu.tiles import HALO, TILE
from ferment.util.future import Future, resolved

FIRST_WAIT = 16  # dense steps between two comparisons of a busy grid with its last state
LONGEST_WAIT = 64
DEFAULT_STEP = 32  # generations. A longer dense step counts as several
COMPARED = 8  # generations, at most, that a comparison looks back, so that rounds of many lengths can use it
WALL_HALO = 8  # more cells of halo. step.frag looks up one region for a tile that may lie half in the next.


class BoundedStore:
    is_bounded: ClassVar[bool] = True
    max_spread: ClassVar[int] = 120  # so that the grid's own halo can hold a region's

    def __init__(self, shaders: Shaders, grid: BitGrid, edges: Edges) -> None:
        self._grid = grid
        self._edges = edges
        self._whole = rects.from_boxes([Box(0, 0, *edges.size)])
        self._query = BoundsQuery(shaders)
        self._last_round: Future[Rects] = resolved(rects.NO_RECTS)
        self._targets: tuple[Packing, Located, Numbers] | None = None  # where the last plan writes, and which regions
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

    def reached(self, dirty: Rects, spread: int) -> Rects:
        """On a torus they may lie across its seams."""
        reached = rects.grown(dirty, spread)
        if self._is_on_grid(reached):
            return reached
        if self._edges.wraps:
            laps = np.array(list(product((-1, 0, 1), repeat=2))) * self._edges.size
            reached = rects.moved(reached, laps[:, None]).reshape(-1, 4)
        return self._on_grid(reached)

    def extent_of(self, dirty: Rects, spread: int) -> Extent:
        return extent_with_halos(dirty, spread)

    def plan(self, request: RoundRequest, dirty: Rects, margin: int) -> Round | None:
        grid = self._grid
        most = math.inf if request.choice.sparse else device().sparse_share * grid.alive.area.size.area
        if rects.areas(dirty).sum() > most * TILE.area * len(grid.bit_planes):
            return None
        halo = self._halo(request)
        regions = merged(rects.whole_tiles(self.reached(dirty, request.spread + margin)), request.spread)
        packing = pack_regions(regions, halo, np.zeros(len(regions), np.bool_))
        if packing.size.area + regions_cost(len(regions)) > most:
            return None
        sources = rects.whole_tiles(rects.grown(regions, halo))
        walls = None if self._edges.wraps or self._is_on_grid(sources) else grid.size
        return Round(request, packing, _in_place(sources), np.arange(len(sources)), walls=walls, margin=margin)

    def prepare(self, planned: Round) -> bool:
        request, sources = planned.request, planned.sources.rects
        if not self._is_on_grid(sources):
            for bit_plane in self._grid.bit_planes:
                background = request.rule.background(request.generation) if bit_plane is self._grid.alive else 0
                bit_plane.fill_halo(self._halo(request), self._edges.wraps, background, rects.box_around(sources))
        return True

    def write_back(self, staging: StagingAtlas, planned: Round | None) -> Future[Rects]:
        self._last_round = resolved(rects.NO_RECTS)
        if planned:
            if not self._targets or self._targets[0] is not planned.packing:
                pieces, owners = rects.cut_at_pages(planned.packing.regions)
                self._targets = planned.packing, _in_place(pieces), owners
            answers = staging.write_back(planned, self.bit_planes, *self._targets[1:])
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

    def _halo(self, request: RoundRequest) -> int:
        return request.spread if self._edges.wraps else request.spread + WALL_HALO

    def _all_pages(self) -> Located:
        return _in_place(rects.cut_at_pages(rects.whole_tiles(self._whole)).rects)

    def _found_on_grid(self, answers: Rects) -> Rects:
        return self._on_grid(all_found(answers))  # the last tiles may reach beyond it

    def _is_on_grid(self, found: Rects) -> bool:
        return not np.count_nonzero((found - self._whole) * rects.OUTWARD > 0)

    def _on_grid(self, found: Rects) -> Rects:
        return rects.with_cells(rects.overlap(found, self._whole))


def _in_place(cells: Rects) -> Located:
    return Located(cells, (cells[:, :2] >> TILE_LEVELS) + HALO)
