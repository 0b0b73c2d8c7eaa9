"""Worlds of Life that are stepped together. Between rounds their cells are in numpy, so a sheet needs no closing."""

from collections.abc import Generator, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ferment.core.model.fields import Stats
from ferment.core.simulation.simulation import Simulation
from ferment.geometry.grid import Cells, Size
from ferment.geometry.size_limits import LAST_GENERATION, SizeLimit
from ferment.gl.shaders import Shaders
from ferment.models import DEFAULT_MODEL
from ferment.models.life.batch import gpu
from ferment.models.life.batch.joining import BatchMember
from ferment.models.life.batch.readings import Readings
from ferment.models.life.batch.tiles import PLACE_BITS, SIDE, Numbers, Tiles, across, key_of
from ferment.models.life.reference.bounded import count_grid
from ferment.util.errors import FermentError
from ferment.util.signals import uninterrupted
from ferment.util.work import Work

LONGEST_ROUND = 256


class BatchAtlas:
    """Its worlds have one topology and, unless they are open, one size. Each has its own rule and generation."""

    def __init__(self, entries: Sequence[BatchMember], tiles: Tiles, taken: Numbers, shaders: Shaders) -> None:
        self.entries = entries
        self.tiles = tiles
        self.taken = taken  # the generations that each has gone on since it joined
        self.shaders = shaders
        setup = entries[0].setup
        self.edges = setup.edges
        self.grid: Size | None = None if setup.topology.is_open else setup.size
        self._rules = gpu.rule_table([entry.rule for entry in entries])
        starts = [(entry.rule, entry.setup.generation) for entry in entries]
        self._backgrounds = np.array([(rule.background(start), rule.background(start + 1)) for rule, start in starts])

    @classmethod
    def of(cls, worlds: Iterable[tuple[BatchMember, Tiles]], shaders: Shaders) -> "BatchAtlas":
        """At most MAX_WORLDS, each as `packed` gives it."""
        entries, parts = zip(*worlds, strict=True)
        numbered = (part._replace(keys=part.keys | world << 2 * PLACE_BITS) for world, part in enumerate(parts))
        return cls(entries, Tiles.joined(numbered), np.zeros(len(entries), np.int64), shaders)

    def __len__(self) -> int:
        return len(self.entries)

    def copy(self, worlds: Sequence[int] | Numbers | None = None) -> "BatchAtlas":
        """Of all its worlds, or of some, in rising order."""
        chosen = np.arange(len(self)) if worlds is None else np.asarray(worlds, np.int64)
        tiles = self.tiles.part(np.isin(self.tiles.worlds, chosen))
        tiles = tiles._replace(keys=key_of(np.searchsorted(chosen, tiles.worlds), tiles.x, tiles.y))
        return BatchAtlas([self.entries[world] for world in chosen], tiles, self.taken[chosen], self.shaders)

    # Stepping

    def stepping(self, generations: int | Numbers) -> Work:
        """So many for all worlds, or a number for each."""
        self._require_generations(int(np.max(generations)))
        goals = self.taken + generations
        while (left := goals - self.taken).any():
            tiles = self.tiles
            resting = None
            if not left.all():
                moving = left[tiles.worlds] > 0
                tiles, resting = tiles.part(moving), tiles.part(~moving)
            job = self._plan(tiles, left)
            tiles, _ = yield from gpu.run(self.shaders, job, reading=False)
            self._land(Tiles.joined([tiles, resting]) if resting else tiles, job)

    def reading(self, generations: int, *, outlined: bool = False) -> Generator[None, None, Readings]:
        """Step all worlds, and read them after each generation. With 0, read them as they are."""
        self._require_generations(generations)
        parts: list[Readings] = []
        while generations or not parts:
            job = self._plan(self.tiles, np.full(len(self), generations), reading=True)
            tiles, texels = yield from gpu.run(self.shaders, job, reading=True)
            assert texels is not None
            readings = Readings.of(tiles, texels, self.grid, outlined=outlined)
            later = np.minimum(np.arange(1, job.length + 1)[:, None], job.generations)
            backgrounds = (job.backgrounds >> later % 2 & 1).astype(np.uint64)  # part of the state, under B0
            parts.append(readings._replace(hashes=readings.hashes + backgrounds))
            self._land(tiles, job)
            generations -= int(job.generations[0])
        return Readings.joined(parts)

    def _plan(self, tiles: Tiles, left: Numbers, *, reading: bool = False) -> gpu.Round:
        length = min(max(1, int(left.max())), LONGEST_ROUND)
        if not self.grid:
            length = min(length, _open_round(len(tiles.keys)))
            tiles = tiles.with_room(length)
        if reading:
            length = min(length, gpu.most_readings(len(tiles.keys)))
        now, then = np.where(self.taken[:, None] % 2, self._backgrounds[:, ::-1], self._backgrounds).T
        wraps = self.edges.wraps
        return gpu.Round(tiles, self.grid, wraps, self._rules, now | then << 1, np.minimum(left, length), length)

    def _land(self, tiles: Tiles, job: gpu.Round) -> None:
        with uninterrupted():
            self.tiles = tiles
            self.taken = self.taken + job.generations

    def _require_generations(self, more: int) -> None:
        if max(map(self.generation, range(len(self)))) + more >= LAST_GENERATION:
            raise SizeLimit(f"{more:,} more generations would pass the last that a file can hold.")

    # One of its worlds

    def generation(self, world: int) -> int:
        return self.entries[world].setup.generation + int(self.taken[world])

    def pattern(self, world: int) -> Cells:
        """Of a fixed grid: the cells, where 0 is the background."""
        assert self.grid
        width, height = map(across, self.grid)
        tiled = self.tiles.of_world(world).cells().reshape(height, width, SIDE, SIDE)
        return tiled.swapaxes(1, 2).reshape(height * SIDE, -1)[: self.grid.height, : self.grid.width]

    def cells(self, world: int) -> Cells:
        """Of a fixed grid."""
        return self.pattern(world) ^ np.uint8(self.entries[world].rule.background(self.generation(world)))

    def stats(self, world: int) -> Stats:
        if not self.grid:
            return self.simulation(world, "reference").stats()
        setup = self.entries[world].setup
        counted = count_grid(self.cells(world), setup.parameters.rule)
        return DEFAULT_MODEL.all_stats(self.generation(world), setup.seed, self.grid, counted)

    def simulation(self, world: int, engine: str) -> Simulation:
        """A copy that runs on its own."""
        entry = self.entries[world]
        setup = replace(entry.setup, generation=self.generation(world))
        simulation = Simulation(DEFAULT_MODEL, setup, engine, self.shaders)
        simulation.comments = entry.comments
        simulation.script = entry.script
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
        left, top = self.entries[world].corner
        return zip((left + SIDE * tiles.x).tolist(), (top + SIDE * tiles.y).tolist(), tiles.cells(), strict=True)


def _open_round(tiles: int) -> int:
    """Longer rounds are planned less often, but need more blank tiles around the cells."""
    if tiles < 64:
        return SIDE
    return SIDE // 2 if tiles < 1024 else SIDE // 4
