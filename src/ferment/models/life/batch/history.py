"""The hashes of an atlas's worlds in all generations so far. They stay on the GPU, which looks for repeats in them."""

from collections.abc import Generator

import numpy as np

from ferment.models.life.batch.lists import TexelList
from ferment.models.life.batch.tiling import Numbers
from ferment.util.work import Work

RANGE_LENGTH = 128  # periods that one fragment tries
MIN_ROOM = 256  # generations


class History:
    """A list with a texel for each generation and world. `BatchAtlas.reading` adds to it."""

    def __init__(self, worlds: int) -> None:
        self.generations = 0
        self._entries: TexelList | None = None
        self._columns = worlds  # how many worlds the list has
        self._kept = np.arange(worlds)  # which of those are still wanted

    def keep(self, worlds: Numbers) -> None:
        """Drop all worlds but some, as `BatchAtlas.copy` does. The list follows when it is next added to."""
        self._kept = self._kept[worlds]

    def close(self) -> None:
        self._entries = None

    def adding(self, folded: TexelList, generations: int) -> Work:
        """Add some generations, from a `Reader`'s list of them."""
        worlds, total = len(self._kept), self.generations + generations
        if not self._entries or worlds < self._columns or total * worlds > self._entries.length:
            yield from self._moving(folded.pool.new_list(worlds * max(MIN_ROOM, total + total // 4)))
        assert self._entries
        uniforms = folded.samplers("values") | {"world_count": worlds}
        yield from self._entries.drawing("record.frag", uniforms, span=range(self.generations * worlds, total * worlds))
        self.generations = total

    def _moving(self, entries: TexelList) -> Work:
        worlds = len(self._kept)
        if self._entries:
            kept = entries.pool.uploaded(self._kept[:, None])
            uniforms = {"history": self._entries.target.texture, "kept": kept.target.texture}
            counts = {"world_count": worlds, "earlier_count": self._columns}
            span = range(self.generations * worlds)
            yield from entries.drawing("record.frag", uniforms | counts, {"KEPT": 1}, span=span)
        self._entries, self._columns, self._kept = entries, worlds, np.arange(worlds)

    def searching(
        self, latest: int, shortest: Numbers, even: Numbers
    ) -> Generator[None, None, tuple[Numbers, Numbers]]:
        """Look for repeats that first show in the `latest` generations, which must have just been added.

        For each world the period must be at least `shortest`, and even if `even` is 1. Returns each world's least such
        period or 0, and how many generations before the last it first showed.
        """
        assert self._entries
        worlds, last = self._columns, self.generations - 1
        pool = self._entries.pool
        allowed = pool.uploaded(np.column_stack([shortest, even]))
        found = pool.new_list(worlds * max(1, -(-last // RANGE_LENGTH)))
        uniforms = {"history": self._entries.target.texture, "allowed": allowed.target.texture}
        counts = {"world_count": worlds, "last": last, "range_length": RANGE_LENGTH, "max_back": latest - 1}
        yield from found.drawing("search.frag", uniforms | counts, cost=(RANGE_LENGTH + 2 * latest) / 8)
        by_range = found.read().get().reshape(-1, worlds, 4).astype(np.int64)
        least = by_range[(by_range[..., 0] != 0).argmax(axis=0), np.arange(worlds)]
        return least[:, 0], least[:, 1]
