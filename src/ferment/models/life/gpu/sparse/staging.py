"""A *round*: copy some windows onto a small board, step that as one dense grid, and copy them back."""

from collections.abc import Generator, Sequence
from typing import NamedTuple

import numpy as np

from ferment.core.engine.base import Pass
from ferment.geometry.grid import Box, Size
from ferment.gl.device import device
from ferment.gl.pieces import Pieces
from ferment.gl.shaders import Shaders
from ferment.gl.target import Target
from ferment.models.life.gpu.bit_grid import BitGrid, StepRequest
from ferment.models.life.gpu.bit_plane import BitPlane
from ferment.models.life.gpu.sparse import rects
from ferment.models.life.gpu.sparse.active_regions import Layout
from ferment.models.life.gpu.sparse.changes import Located, Survey
from ferment.models.life.gpu.sparse.rects import PAGE_TILES, TILE_SIZE, Numbers, Points, Rects
from ferment.models.life.gpu.sparse.round_length import SPREAD
from ferment.models.life.gpu.sparse.tubes import Tube
from ferment.models.life.gpu.steppers.kernel import Walls
from ferment.models.life.gpu.steppers.tuning import Tuner
from ferment.models.life.gpu.tiles import MARGIN, TILE
from ferment.models.life.rules.lookup import AnyRule
from ferment.util.future import Future
from ferment.util.work import Work, finish

SPARE = 1.25  # of the bench's width and height, when it has to grow
MAX_IDLE = 8  # times the area in use, before it shrinks
SMALL = 128 * 128  # tiles; a bench of this size is never worth shrinking


def move(shaders: Shaders, table: Pieces, source: Target, target: Target, *, inverted: bool = False) -> Work:
    """Copy a table's pieces, yielding between short draws."""
    uniforms = {"source": source.texture, "inverted": inverted}
    for batch in table.batches(max(1, 4 * device().draw_texels // int(PAGE_TILES.prod()))):
        if batch.start:
            yield
        shaders.draw_pieces("life/sparse/move.frag", target.framebuffer, table, batch, uniforms, cost=0.25)


class Round(NamedTuple):
    rule: AnyRule
    generation: int
    length: int
    ahead: int  # as in StepRequest
    specialise: bool | None
    layout: Layout
    relative: bool = False  # whether the store holds the cells that differ from the background, and not the true ones
    walls: Size | None = None  # of a plane, if any window comes near them
    tube: Tube | None = None  # if the windows go all the way across one

    def is_inverted(self, generations: int) -> bool:
        """Whether the store's live plane is the opposite of the bench's, after some generations."""
        return self.relative and bool(self.rule.background(self.generation + generations))


class Bench:
    def __init__(self, shaders: Shaders) -> None:
        self._shaders = shaders
        self._board: BitGrid | None = None
        self._tube: Tube | None = None  # whose width the board has
        self._places: Target | None = None  # see walls.glsl
        self._tuner = Tuner(shaders)
        self.survey = Survey(shaders)

    def step(
        self, job: Round, planes: Sequence[Target], sources: Located, owners: Numbers
    ) -> Generator[Pass, None, None]:
        """Gather the windows and their rims, and step them. `owners` says which window each source belongs to."""
        board = self._board_for(job)
        area = Box(*MARGIN, *job.layout.size)
        shifts = job.layout.shifts[owners]
        texels = _on_bench(sources.rects, shifts)
        table = np.zeros((1 + len(texels), 8), np.int64)
        table[0] = *area, 0, 0, 1, 0  # all is blank at first
        table[1:, :2] = texels
        table[1:, 2:4] = rects.sizes(sources.rects) // TILE_SIZE
        table[1:, 4:6] = sources.texels - texels
        with Pieces(table[:, :4], table[:, 4:]) as pieces:
            for stored, plane in zip(planes, board.fronts, strict=True):
                inverted = stored is planes[0] and job.is_inverted(0)
                for _ in move(self._shaders, pieces, stored, plane, inverted=inverted):
                    yield Pass("step", False)
        walls = Walls.NONE
        uniforms = {}
        if job.walls:
            walls = Walls.PLACED
            uniforms = {"grid_size": job.walls, "places": self._mark_places(board, table[1:, :4], shifts).texture}
        elif job.tube and not job.tube.wraps:
            walls = Walls.AROUND
            uniforms = {"grid_size": board.size}
        done = 0

        def fill_halo(plane: BitPlane, reach: int, *, wraps: bool = bool(job.tube and job.tube.wraps)) -> None:
            plane.fill_halo(reach, wraps, job.rule.background(job.generation + done))

        while done < job.length:
            leg = StepRequest(
                area, job.generation + done, min(job.length - done, SPREAD), job.ahead, job.specialise, walls, uniforms
            )
            done += yield from board.step(leg, self._tuner, fill_halo if job.tube else None)
            board.swap()
        if job.tube:  # its last tiles may reach beyond it, and are stored whole
            for each in board.planes:
                fill_halo(each, 0, wraps=False)

    def write_back(self, job: Round, planes: Sequence[Target], pieces: Located, owners: Numbers) -> Future[list[Rects]]:
        """Each piece lies in one page. Returns what changed in each plane, and if `relative` what the pages hold."""
        assert self._board
        survey = self.survey
        pairs = list(zip(planes, self._board.fronts, strict=True))
        inverted = [job.is_inverted(job.length)] + [False] * (len(planes) - 1)
        draws: list[Work] = []
        with pieces.table(_on_bench(pieces.rects, job.layout.shifts[owners]) - pieces.texels) as table:
            survey.begin(table, len(planes) + 1)
            for (stored, stepped), flip in zip(pairs, inverted, strict=True):
                draws.append(survey.ask_changes(table, stored, stepped, inverted=flip))
                draws.append(move(self._shaders, table, stepped, stored, inverted=flip))
            if job.relative:
                draws.append(survey.ask_contents(table, planes, job.rule, inverted=False))
            for work in draws:
                finish(work)
            return survey.answers(table, pieces.rects)

    def release(self) -> None:
        self.survey.release()
        self._release_board()

    def _board_for(self, job: Round) -> BitGrid:
        needed = job.layout.size
        if board := self._board:
            tiles = board.alive.area.size
            fits = needed.width <= tiles.width and needed.height <= tiles.height
            suits = board.rule == job.rule and self._tube == job.tube
            if fits and suits and tiles.area <= max(SMALL, MAX_IDLE * needed.area):
                return board
        self._release_board()
        size = Size(*((int(side * SPARE) + 8) * cells for side, cells in zip(needed, TILE, strict=True)))
        self._board = BitGrid(self._shaders, job.tube.size(size[job.tube.along]) if job.tube else size, job.rule)
        self._tube = job.tube
        return self._board

    def _release_board(self) -> None:
        if self._board:
            self._board.release()
        if self._places:
            self._places.release()
        self._board = self._places = None

    def _mark_places(self, board: BitGrid, areas: Rects, shifts: Points) -> Target:
        if not self._places:
            self._places = Target(board.alive.front.size)
        with Pieces(areas, -shifts) as table:
            self._shaders.draw_pieces("life/sparse/place.frag", self._places.framebuffer, table, range(table.count), {})
        return self._places


def _on_bench(cells: Rects, shifts: Points) -> Points:
    """The texels at which some rects start."""
    return (cells[:, :2] + shifts) // TILE_SIZE + MARGIN
