"""The staging atlas: a round's active regions are copied into it, stepped there as one dense grid, and copied back."""

from collections.abc import Generator, Sequence
from math import isqrt
from typing import NamedTuple

import numpy as np

from ferment.core.engine.base import Pass, StepperChoice
from ferment.geometry.grid import Box, Size
from ferment.geometry.pages import PAGE
from ferment.gl.commands.replay import Replays
from ferment.gl.device import device
from ferment.gl.pieces import Pieces, refilled
from ferment.gl.shaders import Shaders
from ferment.gl.target import Target
from ferment.models.life.gpu.bit_grid import BitGrid
from ferment.models.life.gpu.bit_plane import BitPlane
from ferment.models.life.gpu.sparse import rects
from ferment.models.life.gpu.sparse.active_regions import Packing
from ferment.models.life.gpu.sparse.changes import BoundsQuery, Located
from ferment.models.life.gpu.sparse.rects import TILE_LEVELS, Numbers, Points, Rects
from ferment.models.life.gpu.sparse.round_length import SHORTEST_ROUND
from ferment.models.life.gpu.sparse.tubes import Tube
from ferment.models.life.gpu.steppers.base import StepRequest, Walls, as_passes
from ferment.models.life.gpu.steppers.chooser import StepperChooser
from ferment.models.life.gpu.tiles import HALO, TILE
from ferment.models.life.rules.lookup import AnyRule
from ferment.util.future import Future
from ferment.util.work import Work, finish

SPARE = 1.25  # of the atlas's width and height, when it has to grow
MAX_IDLE = 8  # times the area in use, before it shrinks
SMALL = 128 * 128  # tiles; an atlas of this size is never worth shrinking
ROUNDING = 8  # the side of a square of `round_overhead` tiles, in the steps by which the stepped area grows


class RoundRequest(NamedTuple):
    rule: AnyRule
    generation: int
    length: int  # in generations
    ahead: int  # how many are to come in all
    choice: StepperChoice

    @property
    def spread(self) -> int:
        """How many cells far a change can travel in the round."""
        return self.length * self.rule.range


class Round(NamedTuple):
    """A round as a store has planned it."""

    request: RoundRequest
    packing: Packing
    sources: Located  # what the store holds in the regions and their halos
    owners: Numbers  # the region that each source belongs to
    relative: bool = False  # whether the store holds the cells that differ from the background, and not the true ones
    walls: Size | None = None  # of a plane, if any region comes near them
    tube: Tube | None = None  # if the regions go all the way across one
    margin: int = 0  # cells by which the regions are wider than they need be. With any, later rounds may use the plan

    def is_inverted(self, generations: int) -> bool:
        """Whether the store's live cells are the opposite of the atlas's, after some generations."""
        return self.relative and bool(self.request.rule.background(self.request.generation + generations))


class StagingAtlas:
    def __init__(self, shaders: Shaders) -> None:
        self._shaders = shaders
        self._grid: BitGrid | None = None
        self._first_front: Target | None = None
        self._needed = Size(0, 0)  # when the grid was made
        self._tube: Tube | None = None  # whose width the grid has
        self._places: Target | None = None  # see walls.glsl
        self._gathered: Pieces | None = None
        self._returned: Pieces | None = None
        self._loaded: Packing | None = None  # of the plan that `_gathered` and `_places` are for
        self._returned_to: Located | None = None  # what `_returned` is for
        self._query = BoundsQuery(shaders)
        self._replays = Replays(shaders)
        self.chooser = StepperChooser(shaders)

    def step(self, planned: Round, stored: Sequence[Target]) -> Generator[Pass, None, int]:
        """Gather the regions and their halos from a store's bit planes, and step them. Returns how many tiles."""
        rule, generation, length, ahead, choice = planned.request
        tube = planned.tube
        area = Box(*HALO, *(planned.packing.size if tube else _rounded_up(planned.packing.size)))
        grid = self._grid_for(area.size, rule, tube)
        if grid.alive.front is not self._first_front:  # so that a round's draws are those of the last
            grid.swap()
        if planned.packing is not self._loaded:
            self._load(planned, area, grid)
        yield from as_passes(self._gather(stored, grid.fronts, inverted=planned.is_inverted(0)))
        walls = Walls.NONE
        uniforms = {}
        if planned.walls:
            assert self._places
            walls = Walls.PLACED
            uniforms = {"grid_size": planned.walls, "places": self._places.texture}
        elif tube and not tube.wraps:
            walls = Walls.AROUND
            uniforms = {"grid_size": grid.size}
        done = 0

        def fill_halo(bit_plane: BitPlane, depth: int, *, wraps: bool = bool(tube and tube.wraps)) -> None:
            bit_plane.fill_halo(depth, wraps, rule.background(generation + done))

        # On a small area the steps are all of one length, so that few programs are compiled.
        is_large = area.size.area >= min(device().wide_blocks_from, device().strips_from)
        longest = length if is_large else SHORTEST_ROUND
        while done < length:
            limit = min(length - done, longest)
            request = StepRequest(rule, area, generation + done, limit, walls, uniforms, fill_halo if tube else None)
            done += yield from self.chooser.step(grid, request, choice, ahead)
            grid.swap()
        if tube:  # its last tiles may reach beyond it, and are stored whole
            for each in grid.bit_planes:
                fill_halo(each, 0, wraps=False)
        return area.size.area

    def write_back(self, planned: Round, stored: Sequence[Target], places: Located, owners: Numbers) -> Future[Rects]:
        """Copy the regions back, in pieces that each lie in one page. `owners` says which region each is of.

        Returns what changed in each bit plane and then, if the store is `relative`, what the pages now hold.
        """
        assert self._grid
        query = self._query
        inverted = planned.is_inverted(planned.request.length)
        if places is not self._returned_to:
            self._returned_to = None
            offsets = _in_atlas(places.rects, planned.packing.shifts.take(owners, axis=0)) - places.texels
            self._returned = refilled(self._returned, places.areas, offsets)
            self._returned_to = places
        pieces = self._returned
        assert pieces
        query.begin(pieces, len(stored) + planned.relative)
        fronts, rule = self._grid.fronts, planned.request.rule

        def draw() -> None:
            for target, stepped in zip(stored, fronts, strict=True):
                flip = inverted and target is stored[0]
                finish(query.ask_changes(pieces, target, stepped, inverted=flip))
                finish(move(self._shaders, pieces, stepped, target, inverted=flip))
            if planned.relative:
                finish(query.ask_contents(pieces, stored, rule, inverted=False))

        self._replays.call((pieces.shape, inverted, *stored, *fronts), draw)
        return query.answers(pieces, places.rects)

    def release(self) -> None:
        """Free its textures. The next round makes new ones."""
        self._query.release()
        self._release_grid()
        for pieces in (self._gathered, self._returned):
            if pieces:
                pieces.texture.release()
        self._gathered = self._returned = self._returned_to = None

    def _gather(self, stored: Sequence[Target], fronts: Sequence[Target], *, inverted: bool) -> Work:
        pieces = self._gathered
        assert pieces

        def draws() -> Generator[None, None, None]:
            for source, target in zip(stored, fronts, strict=True):
                yield from move(self._shaders, pieces, source, target, inverted=inverted and source is stored[0])

        return self._replays.run((pieces.shape, inverted, *stored, *fronts), draws)

    def _load(self, planned: Round, area: Box, grid: BitGrid) -> None:
        """Tell the GPU what a plan gathers, and to where."""
        self._loaded = None
        sources = planned.sources
        shifts = planned.packing.shifts.take(planned.owners, axis=0)
        texels = _in_atlas(sources.rects, shifts)
        rows = np.zeros((1 + len(texels), 8), np.int64)
        rows[0] = *area, 0, 0, 1, 0  # all is blank at first
        rows[1:, :2] = texels
        rows[1:, 2:4] = rects.sizes(sources.rects) >> TILE_LEVELS
        rows[1:, 4:6] = sources.texels - texels
        self._gathered = refilled(self._gathered, rows[:, :4], rows[:, 4:])
        if planned.walls:
            self._draw_places(grid, rows[1:, :4], shifts)
        self._loaded = planned.packing

    def _grid_for(self, needed: Size, rule: AnyRule, tube: Tube | None) -> BitGrid:
        if grid := self._grid:
            tiles = grid.alive.area.size
            fits = needed.width <= tiles.width and needed.height <= tiles.height
            suits = grid.rule == rule and self._tube == tube
            if fits and suits and tiles.area <= max(SMALL, MAX_IDLE * needed.area):
                return grid
            both = Size(max(needed.width, self._needed.width), max(needed.height, self._needed.height))
            if suits and both.area <= max(SMALL, MAX_IDLE * needed.area) // 2:  # or two shapes might take turns
                needed = both
        self._release_grid()
        self._needed = needed
        size = Size(*((int(side * SPARE) + 8) * cells for side, cells in zip(needed, TILE, strict=True)))
        self._grid = BitGrid(self._shaders, tube.size(size[tube.along]) if tube else size, rule)
        self._tube, self._first_front = tube, self._grid.alive.front
        return self._grid

    def _release_grid(self) -> None:
        self.chooser.release()
        self._replays.clear()
        if self._grid:
            self._grid.release()
        if self._places:
            self._places.release()
        self._grid = self._places = self._loaded = None

    def _draw_places(self, grid: BitGrid, areas: Rects, shifts: Points) -> None:
        """Draw a texture that tells, for each tile, how far its region has been moved."""
        if not self._places:
            self._places = Target(grid.alive.front.size)
        with Pieces(areas, -shifts) as pieces:
            self._shaders.draw_pieces(
                "life/sparse/place.frag", self._places.framebuffer, pieces, range(pieces.count), {}
            )


def move(shaders: Shaders, pieces: Pieces, source: Target, target: Target, *, inverted: bool = False) -> Work:
    """Copy some pieces from one bit plane to another, yielding between short draws."""
    uniforms = {"source": source.texture, "inverted": inverted}
    for batch in pieces.batches(max(1, 4 * device().draw_texels // (PAGE**2 // TILE.area))):
        if batch.start:
            yield
        shaders.draw_pieces("life/sparse/move.frag", target.framebuffer, pieces, batch, uniforms, cost=0.25)


def _rounded_up(size: Size) -> Size:
    """A stepper works out its draws anew for each new area, so areas come in few sizes."""
    coarsest = isqrt(device().round_overhead) // ROUNDING
    steps = (1 << max(1, min(coarsest, side // 3)).bit_length() - 1 for side in size)
    return Size(*(-(-side // step) * step for side, step in zip(size, steps, strict=True)))


def _in_atlas(cells: Rects, shifts: Points) -> Points:
    """The texels at which some rects start."""
    return ((cells[:, :2] + shifts) >> TILE_LEVELS) + HALO
