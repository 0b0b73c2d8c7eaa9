"""The batch atlas. Its cells go to the GPU at its first step, and are read back only when they are asked for."""

from collections.abc import Generator, Iterable, Sequence
from copy import copy
from dataclasses import replace

import numpy as np

from ferment.core.model.fields import Stats
from ferment.core.simulation.simulation import Simulation
from ferment.geometry.grid import Block, Box, Cells, Size
from ferment.geometry.size_limits import LAST_GENERATION, SizeLimit
from ferment.gl.device import device
from ferment.gl.shaders import Shaders
from ferment.models import DEFAULT_MODEL
from ferment.models.life.batch import rounds
from ferment.models.life.batch.history import History
from ferment.models.life.batch.lists import Pool, TexelList
from ferment.models.life.batch.members import BatchMember
from ferment.models.life.batch.readings import Reader, Readings
from ferment.models.life.batch.store import Store
from ferment.models.life.batch.tiles import Tiles
from ferment.models.life.batch.tiling import HALO, TILE, Numbers, links_of, renumbered, within_reach, worlds_of
from ferment.models.life.reference.bounded import count_grid
from ferment.util.errors import FermentError
from ferment.util.future import Future
from ferment.util.signals import uninterrupted
from ferment.util.work import Work, finish

MAX_ROUND = 256
MAX_SMALL = 1 << 14  # parts in an atlas that keeps its spare textures from one step to the next
MAX_READINGS = 1 << 22  # of parts, in one round. They take some tens of megabytes


class BatchAtlas:
    """Life worlds that step together, and are numbered from 0.

    They share their topology and, unless they are open, their size. Each has its own rule and generation.
    A copy shares its original's pool of textures, and needs no `close` of its own.
    """

    def __init__(self, members: Sequence[BatchMember], tiles: Tiles, shaders: Shaders) -> None:
        self.members = members
        self.elapsed = np.zeros(len(members), np.int64)  # for each world, the generations since it joined
        self.shaders = shaders
        setup = members[0].setup
        self.edges = setup.edges
        self.grid: Size | None = None if setup.topology.is_open else setup.size
        self._rules = rounds.rule_rows([member.rule for member in members])
        self._starts = np.array([member.setup.generation for member in members], np.int64)
        starts = [(member.rule, member.setup.generation) for member in members]
        self._backgrounds = np.array([(rule.background(start), rule.background(start + 1)) for rule, start in starts])
        self._pool = Pool(shaders)
        # The cells are in one of these two, or the same in both.
        self._tiles: Tiles | None = tiles
        self._store: Store | None = None
        self._links: tuple[Numbers, TexelList] | None = None  # the last round's keys, and their links

    @classmethod
    def of(cls, worlds: Iterable[tuple[BatchMember, Tiles]], shaders: Shaders) -> "BatchAtlas":
        """Make an atlas of at most MAX_WORLDS worlds, each as `pack_world` returns it."""
        members, parts = zip(*worlds, strict=True)
        numbered = (part._replace(keys=renumbered(part.keys, world)) for world, part in enumerate(parts))
        return cls(members, Tiles.merged(numbered), shaders)

    def __len__(self) -> int:
        return len(self.members)

    def copy(self, worlds: Sequence[int] | Numbers | None = None) -> "BatchAtlas":
        """Return an independent atlas of all the worlds, or of those whose numbers are given in rising order."""
        if worlds is None or len(worlds) == len(self):
            return copy(self)
        return copy(self)._keeping(np.asarray(worlds, np.int64), self._stored())  # noqa: SLF001

    def _keeping(self, chosen: Numbers, store: Store) -> "BatchAtlas":
        store = finish(store.gathering(store.keys[np.isin(worlds_of(store.keys), chosen)]))
        self._store = store._replace(keys=renumbered(store.keys, np.searchsorted(chosen, worlds_of(store.keys))))
        self._tiles = self._links = None
        self.members = [self.members[world] for world in chosen.tolist()]
        self.elapsed, self._starts = self.elapsed[chosen], self._starts[chosen]
        self._rules, self._backgrounds = self._rules[chosen], self._backgrounds[chosen]
        return self

    def close(self) -> None:
        """Free its textures. Its worlds can still be read only if one has been read since the last step."""
        self._store = self._links = None
        self._pool.release_idle()

    # Stepping

    def stepping(self, generations: int | Numbers) -> Work:
        """Advance the worlds. `generations` is one number for all, or an array with one for each world."""
        self._check_generation_limit(int(np.max(generations)))
        goals = self.elapsed + generations
        while (left := goals - self.elapsed).any():
            batch_round = yield from self._planning(left, MAX_ROUND)
            store = yield from rounds.run(batch_round)
            if not left.all():  # the worlds that had finished were left out of the round
                before = self._stored()
                finished = before.keys[left[worlds_of(before.keys)] == 0]
                store = yield from before.gathering(np.sort(np.append(finished, store.keys), kind="stable"), store)
            self._commit(store, batch_round.generations)
        if self._store and self._store.cells.length > MAX_SMALL:  # a large batch has many atlases, which take turns
            self._pool.release_idle()

    def reading(
        self, generations: int, *, outlined: bool = False, history: History | None = None
    ) -> Generator[None, None, Readings]:
        """Advance all worlds, and return the readings after each generation. With 0, read them as they are.

        The hashes are added to `history`, if there is one.
        """
        self._check_generation_limit(generations)
        parts: list[Future[Readings]] = []
        while generations or not parts:
            longest = min(MAX_ROUND, HALO * max(1, MAX_READINGS // HALO // self._stored().cells.length))
            batch_round = yield from self._planning(np.full(len(self), generations), longest)
            store, links = batch_round.store, batch_round.links
            reader = Reader(store, links, len(self), self.grid, batch_round.draws, outlined=outlined)
            store = yield from rounds.run(batch_round, reader)
            taken = int(batch_round.generations[0])
            parts.append((yield from reader.finishing(max(1, taken))))
            if history:
                yield from history.adding(reader.folded, max(1, taken))
            self._commit(store, batch_round.generations)
            generations -= taken
        return Readings.merged([part.get() for part in parts])

    def _planning(self, left: Numbers, longest: int) -> Generator[None, None, rounds.BatchRound]:
        """Plan the next round, given how many generations each world has `left`. If none has any, all take part."""
        store = self._stored()
        length = min(int(left.max()), longest)
        chosen = left[worlds_of(store.keys)] >= min(1, length)
        keys = store.keys[chosen]
        if not self.grid and length:
            length = min(length, _open_round_length(len(keys)))
            columns, rows = yield from store.outlining()
            keys = within_reach(keys, columns[chosen], rows[chosen], length)
        store = yield from store.gathering(keys)
        if not self._links or not np.array_equal(self._links[0], keys):
            self._links = keys, self._pool.uploaded(links_of(keys, self.grid))
        now, then = np.where(self.elapsed[:, None] % 2, self._backgrounds[:, ::-1], self._backgrounds).T
        schedule = now | then << 1, np.minimum(left, length)
        return rounds.BatchRound(store, self._links[1], self.grid, self.edges.wraps, self._rules, *schedule)

    def _stored(self) -> Store:
        if not self._store:
            self._store = Store.of(self.tiles, self._pool)
        return self._store

    def _commit(self, store: Store, generations: Numbers) -> None:
        with uninterrupted():
            self._store, self._tiles = store, None
            self.elapsed = self.elapsed + generations

    def _check_generation_limit(self, more: int) -> None:
        if int((self._starts + self.elapsed).max()) + more >= LAST_GENERATION:
            raise SizeLimit(f"{more:,} more generations would pass the last that a file can hold.")

    @property
    def alternates(self) -> Numbers:
        """For each world, 1 if its empty space changes state in every generation, and otherwise 0."""
        return self._backgrounds[:, 0] ^ self._backgrounds[:, 1]

    def populations(self, unlike_space: Numbers) -> Numbers:
        """Turn the populations that `reading` has just returned into those that `stats` would have given."""
        if not self.grid:
            return unlike_space
        elapsed = self.elapsed + np.arange(1 - len(unlike_space), 1)[:, None]
        backgrounds = self._backgrounds[np.arange(len(self)), elapsed % 2]
        return np.where(backgrounds, self.grid.area - unlike_space, unlike_space)

    # One of its worlds

    @property
    def tiles(self) -> Tiles:
        """All the cells. They are read back once, when first asked for after a step."""
        if not self._tiles:
            assert self._store, "the atlas has been closed"
            self._tiles = self._store.read()
        return self._tiles

    def generation(self, world: int) -> int:
        return self.members[world].setup.generation + int(self.elapsed[world])

    def bounds(self, world: int) -> Box:
        """Return the grid or, for an open world, the box around its cells."""
        if self.grid:
            return Box(0, 0, *self.grid)
        box = self.tiles.of_world(world).bounds()
        return self.simulation(world, "reference").bounds if box.empty else box.moved(*self.members[world].corner)

    def pattern(self, world: int) -> Cells:
        """Return the cells [y, x] of a world on a fixed grid, with 0 for the background whatever its state."""
        assert self.grid
        return self.tiles.of_world(world).pattern(self.grid)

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
        left, top = member.corner
        blocks = [Block(0, 0, self.pattern(world))] if self.grid else self.tiles.of_world(world).blocks()
        try:
            for x, y, pattern in blocks:
                simulation.writer.write(left + x, top + y, {"state": simulation.as_pattern(pattern)})
        except FermentError:
            simulation.close()
            raise
        return simulation


def _open_round_length(tiles: int) -> int:
    """Choose the generations in a round of open worlds. Longer rounds need less planning, but more blank tiles."""
    return TILE.height if tiles * rounds.STEP_COST < device().round_overhead else TILE.height - HALO
