"""The batch atlas. Between rounds its cells are in numpy, so a copy needs no GPU and there is nothing to close."""

from collections.abc import Generator, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ferment.core.model.fields import Stats
from ferment.core.simulation.simulation import Simulation
from ferment.geometry.grid import Box, Cells, Size
from ferment.geometry.size_limits import LAST_GENERATION, SizeLimit
from ferment.gl.shaders import Shaders
from ferment.models import DEFAULT_MODEL
from ferment.models.life.batch import gpu
from ferment.models.life.batch.members import BatchMember
from ferment.models.life.batch.readings import Readings
from ferment.models.life.batch.tiles import PLACE_BITS, SIDE, Numbers, Tiles, key_of, tiles_across
from ferment.models.life.reference.bounded import count_grid
from ferment.util.errors import FermentError
from ferment.util.signals import uninterrupted
from ferment.util.work import Work

MAX_ROUND = 256


class BatchAtlas:
    """Life worlds that step together, and are numbered from 0.

    They share their topology and, unless they are open, their size. Each has its own rule and generation.
    """

    def __init__(self, members: Sequence[BatchMember], tiles: Tiles, elapsed: Numbers, shaders: Shaders) -> None:
        self.members = members
        self.tiles = tiles
        self.elapsed = elapsed  # for each world, the generations since it joined
        self.shaders = shaders
        setup = members[0].setup
        self.edges = setup.edges
        self.grid: Size | None = None if setup.topology.is_open else setup.size
        self._rules = gpu.rule_rows([member.rule for member in members])
        starts = [(member.rule, member.setup.generation) for member in members]
        self._backgrounds = np.array([(rule.background(start), rule.background(start + 1)) for rule, start in starts])

    @classmethod
    def of(cls, worlds: Iterable[tuple[BatchMember, Tiles]], shaders: Shaders) -> "BatchAtlas":
        """Make an atlas of at most MAX_WORLDS worlds, each as `pack_world` returns it."""
        members, parts = zip(*worlds, strict=True)
        numbered = (part._replace(keys=part.keys | world << 2 * PLACE_BITS) for world, part in enumerate(parts))
        return cls(members, Tiles.merged(numbered), np.zeros(len(members), np.int64), shaders)

    def __len__(self) -> int:
        return len(self.members)

    def copy(self, worlds: Sequence[int] | Numbers | None = None) -> "BatchAtlas":
        """Return an independent atlas of all the worlds, or of those whose numbers are given in rising order."""
        chosen = np.arange(len(self)) if worlds is None else np.asarray(worlds, np.int64)
        tiles = self.tiles.select(np.isin(self.tiles.worlds, chosen))
        tiles = tiles._replace(keys=key_of(np.searchsorted(chosen, tiles.worlds), tiles.x, tiles.y))
        return BatchAtlas([self.members[world] for world in chosen], tiles, self.elapsed[chosen], self.shaders)

    # Stepping

    def stepping(self, generations: int | Numbers) -> Work:
        """Advance the worlds. `generations` is one number for all, or an array with one for each world."""
        self._check_generation_limit(int(np.max(generations)))
        goals = self.elapsed + generations
        while (left := goals - self.elapsed).any():
            tiles = self.tiles
            finished = None
            if not left.all():
                unfinished = left[tiles.worlds] > 0
                tiles, finished = tiles.select(unfinished), tiles.select(~unfinished)
            batch_round = self._plan(tiles, left)
            tiles, _ = yield from gpu.run(self.shaders, batch_round, reading=False)
            self._commit(Tiles.merged([tiles, finished]) if finished else tiles, batch_round)

    def reading(self, generations: int, *, outlined: bool = False) -> Generator[None, None, Readings]:
        """Advance all worlds, and return the readings after each generation. With 0, read them as they are."""
        self._check_generation_limit(generations)
        parts: list[Readings] = []
        while generations or not parts:
            batch_round = self._plan(self.tiles, np.full(len(self), generations), reading=True)
            tiles, texels = yield from gpu.run(self.shaders, batch_round, reading=True)
            assert texels is not None
            readings = Readings.of(tiles, texels, self.grid, outlined=outlined)
            later = np.minimum(np.arange(1, batch_round.length + 1)[:, None], batch_round.generations)
            backgrounds = (batch_round.backgrounds >> later % 2 & 1).astype(np.uint64)  # part of the state, under B0
            parts.append(readings._replace(hashes=readings.hashes + backgrounds))
            self._commit(tiles, batch_round)
            generations -= int(batch_round.generations[0])
        return Readings.merged(parts)

    def _plan(self, tiles: Tiles, left: Numbers, *, reading: bool = False) -> gpu.BatchRound:
        """Plan the next round, given how many generations each world has `left`."""
        length = min(max(1, int(left.max())), MAX_ROUND)
        if not self.grid:
            length = min(length, _open_round_length(len(tiles.keys)))
            tiles = tiles.padded_for(length)
        if reading:
            length = min(length, gpu.max_readings(len(tiles.keys)))
        now, then = np.where(self.elapsed[:, None] % 2, self._backgrounds[:, ::-1], self._backgrounds).T
        wraps = self.edges.wraps
        return gpu.BatchRound(tiles, self.grid, wraps, self._rules, now | then << 1, np.minimum(left, length), length)

    def _commit(self, tiles: Tiles, batch_round: gpu.BatchRound) -> None:
        with uninterrupted():
            self.tiles = tiles
            self.elapsed = self.elapsed + batch_round.generations

    def _check_generation_limit(self, more: int) -> None:
        if max(map(self.generation, range(len(self)))) + more >= LAST_GENERATION:
            raise SizeLimit(f"{more:,} more generations would pass the last that a file can hold.")

    # One of its worlds

    def generation(self, world: int) -> int:
        return self.members[world].setup.generation + int(self.elapsed[world])

    def bounds(self, world: int) -> Box:
        """Return the grid or, for an open world, the box around its cells."""
        if self.grid:
            return Box(0, 0, *self.grid)
        places = self.tiles.of_world(world).points()[:, :2]
        if not len(places):
            return self.simulation(world, "reference").bounds
        box = Box.between(*places.min(axis=0).tolist(), *(places.max(axis=0) + 1).tolist())
        return box.moved(*self.members[world].corner)

    def pattern(self, world: int) -> Cells:
        """Return the cells [y, x] of a world on a fixed grid, with 0 for the background whatever its state."""
        assert self.grid
        width, height = map(tiles_across, self.grid)
        tiled = self.tiles.of_world(world).cells().reshape(height, width, SIDE, SIDE)
        return tiled.swapaxes(1, 2).reshape(height * SIDE, -1)[: self.grid.height, : self.grid.width]

    def cells(self, world: int) -> Cells:
        """Return the states [y, x] of a world on a fixed grid."""
        return self.pattern(world) ^ np.uint8(self.members[world].rule.background(self.generation(world)))

    def stats(self, world: int) -> Stats:
        if not self.grid:
            return self.simulation(world, "reference").stats()
        setup = self.members[world].setup
        counted = count_grid(self.cells(world), setup.parameters.rule)
        return DEFAULT_MODEL.all_stats(self.generation(world), setup.seed, self.grid, counted)

    def simulation(self, world: int, engine: str) -> Simulation:
        """Return a copy of one world that runs alone, on the named engine."""
        member = self.members[world]
        setup = replace(member.setup, generation=self.generation(world))
        simulation = Simulation(DEFAULT_MODEL, setup, engine, self.shaders)
        simulation.comments = member.comments
        simulation.script = member.script
        try:
            for x, y, pattern in self._blocks(world):
                simulation.writer.write(x, y, {"state": simulation.as_pattern(pattern)})
        except FermentError:
            simulation.close()
            raise
        return simulation

    def _blocks(self, world: int) -> Iterable[tuple[int, int, Any]]:
        if self.grid:
            return [(0, 0, self.pattern(world))]
        tiles = self.tiles.of_world(world).without_blanks()
        left, top = self.members[world].corner
        return zip((left + SIDE * tiles.x).tolist(), (top + SIDE * tiles.y).tolist(), tiles.cells(), strict=True)


def _open_round_length(tiles: int) -> int:
    """Choose the generations in a round of open worlds. Longer rounds need less planning, but more blank tiles."""
    if tiles < 64:
        return SIDE
    return SIDE // 2 if tiles < 1024 else SIDE // 4
