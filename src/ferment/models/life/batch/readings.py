"""The population, hash and outline of an atlas's worlds in each generation, which the GPU folds from its tiles'."""

from collections.abc import Generator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.geometry.grid import Size
from ferment.models.life.batch.lists import TexelList
from ferment.models.life.batch.store import Store
from ferment.models.life.batch.tiling import HALO, TILE, Numbers, Words, axes_of, worlds_of
from ferment.util.future import Future, gather
from ferment.util.work import Work

FOLD = 16  # the most items that one fragment folds
# As in shaders/life/batch/fold.frag
FOLDED_LAYERS = 7
POPULATION_LAYER = 2
FAR = 1 << 30


class Readings(NamedTuple):
    """Arrays whose first two axes are [generation, world]."""

    populations: Numbers  # of the cells that differ from empty space
    # If asked for. In an open world the left, top, right and bottom of the cells. On a fixed grid a word for each
    # column of tiles, with a bit for each column of cells that holds any, and then the same for rows.
    outlines: NDArray[Any]

    @classmethod
    def merged(cls, parts: list["Readings"]) -> "Readings":
        return cls(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))


class Reader:
    """Takes the readings of one round. Each draw's are folded once as they come, and the rest is done at the end."""

    def __init__(
        self, store: Store, links: TexelList, worlds: int, grid: Size | None, draws: int, *, outlined: bool
    ) -> None:
        self._pool = links.pool
        self._store = store
        self._links = links
        self._worlds = worlds
        self._grid = grid
        self._draws = draws
        self._outlined = outlined
        self._parts: list[Future[Words]] = []  # the columns and rows of each, for the outlines on a fixed grid
        self._counts = store.bit_planes * np.bincount(worlds_of(store.keys), minlength=worlds)  # items of each world
        self._runs = self._next_runs()
        self.folded = self._pool.new_list(draws * self._runs.length, FOLDED_LAYERS)  # at the end, [draw, world]

    def adding(self, draw: int, readings: TexelList) -> Work:
        """Take what step.frag has drawn."""
        runs = self._runs.length
        uniforms = self._links.samplers("links") | {"parts": self._store.bit_planes}
        yield from self._folding(readings, uniforms, {"FIRST": 1}, range(draw * runs, (draw + 1) * runs))
        if self._outlined and self._grid:
            self._parts.append(readings.read(range(2, 4)))

    def finishing(self, generations: int) -> Generator[None, None, Future[Readings]]:
        """Fold until each world has one item for each draw, and return the readings of the first generations."""
        while self._runs.length > self._worlds:
            values = self.folded
            self._runs = self._next_runs()
            self.folded = self._pool.new_list(self._draws * self._runs.length, FOLDED_LAYERS)
            yield from self._folding(values, {}, {}, range(self.folded.length))
        worlds, grid, outlined = self._worlds, self._grid, self._outlined
        layers = range(POPULATION_LAYER, FOLDED_LAYERS if outlined and not grid else POPULATION_LAYER + 1)

        def as_readings(found: list[Words]) -> Readings:
            folded, *parts = found
            values = folded.reshape(len(layers), -1, worlds, HALO).transpose(1, 3, 2, 0)
            values = values.reshape(-1, worlds, len(layers))[:generations].astype(np.int32)
            if outlined and grid:
                outlines = np.concatenate([_projections(each, worlds, grid) for each in parts])[:generations]
                return Readings(values[..., 0].astype(np.int64), outlines)
            boxes = np.dstack([FAR - values[..., 1:3], values[..., 3:] - FAR])
            return Readings(values[..., 0].astype(np.int64), boxes)

        return gather([self.folded.read(layers), *self._parts]).then(as_readings)

    def _next_runs(self) -> TexelList:
        """Cut each world's items into runs, of which even a world with none has one. Those are then its items."""
        counts = self._counts
        self._item_count = int(counts.sum())
        self._counts = np.maximum(1, -(-counts // FOLD))
        worlds = np.repeat(np.arange(len(counts)), self._counts)
        skipped = FOLD * (np.arange(len(worlds)) - (np.cumsum(self._counts) - self._counts)[worlds])
        firsts = (np.cumsum(counts) - counts)[worlds] + skipped
        return self._pool.uploaded(np.column_stack([firsts, np.minimum(FOLD, counts[worlds] - skipped)]))

    def _folding(self, values: TexelList, uniforms: dict[str, Any], defines: dict[str, int], span: range) -> Work:
        runs = {"runs": self._runs.target.texture, "run_count": self._runs.length, "item_count": self._item_count}
        yield from self.folded.drawing(
            "fold.frag", uniforms | runs | values.samplers("values"), defines, FOLD, span=span
        )


def _projections(parts: Words, worlds: int, grid: Size) -> Words:
    """Return the outlines on a fixed grid, from one draw's columns and rows: [2, part, generation]."""
    across, down = axes_of(grid)
    tiles = worlds * down.tiles * across.tiles
    by_tile = np.bitwise_or.reduce(parts.reshape(2, tiles + 1, -1, HALO)[:, :-1], axis=2)
    columns, rows = np.moveaxis(by_tile, 2, 1).reshape(2, HALO, worlds, down.tiles, across.tiles)
    rows = np.bitwise_or.reduce(rows, axis=3) & (1 << TILE.height) - 1
    return np.dstack([np.bitwise_or.reduce(columns, axis=2), rows])
