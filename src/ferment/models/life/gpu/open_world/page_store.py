"""An open world's pages on the GPU: a texture for each bit plane, cut into *slots*, and an index of what is where."""

from collections.abc import Iterable
from contextlib import ExitStack
from itertools import repeat
from math import isqrt
from typing import NamedTuple

import numpy as np

from ferment.core.engine.open_world import LESS
from ferment.geometry.grid import Size
from ferment.geometry.pages import PAGE, Page
from ferment.gl.context import largest_texture, renderer_name
from ferment.gl.device import device
from ferment.gl.driver import uses_host_memory
from ferment.gl.shaders import Shaders
from ferment.gl.target import Target
from ferment.models.life.gpu.sparse import rects
from ferment.models.life.gpu.sparse.changes import Located
from ferment.models.life.gpu.sparse.rects import PAGE_TILES, TILE_LEVELS, Numbers, Points, Rects
from ferment.models.life.gpu.sparse.staging import move
from ferment.util.errors import OutOfRoom
from ferment.util.memory import require_memory
from ferment.util.signals import uninterrupted
from ferment.util.work import finish

BLANK = 0  # the slot of every page that holds nothing
PAGE_BYTES = PAGE * PAGE // 8  # in one bit plane
INDEX_BYTES = 300  # of the processor's memory, for a page
MIN_SLOTS = 16
SPARE = 1.5  # times the pages, in a new texture
MAX_IDLE = 6  # times the pages, before it shrinks


def max_slots() -> int:
    """How many slots one texture can have."""
    most = int((largest_texture() // PAGE_TILES).prod())
    return min(most, limit // PAGE_BYTES) if (limit := device().texture_bytes) else most


class Contents(NamedTuple):
    """All that a store needs besides its textures' texels."""

    pages: Points
    slots: Numbers
    shape: Size  # in slots


class PageStore:
    """A slot that is not in use is blank. A page that has become empty keeps its slot until `free_empty`."""

    def __init__(self, shaders: Shaders, bit_planes: int) -> None:
        self._shaders = shaders
        self.slots: dict[Page, int] = {}
        self.bit_planes: list[Target] = []
        self.version = 0  # of `slots`
        self._renew(_shape_for(MIN_SLOTS), bit_planes)

    # Finding

    @property
    def used(self) -> Numbers:
        return self._is_used.nonzero()[0]

    @property
    def empty_count(self) -> int:
        return len(self.slots) - int(np.count_nonzero(self._is_used))

    def find(self, pages: Points) -> Numbers:
        keys = zip(*pages.T.tolist(), strict=True)
        return np.fromiter(map(self.slots.get, keys, repeat(BLANK)), np.int64, len(pages))

    def texels(self, slots: Numbers) -> Points:
        return self._texels[slots]

    def texel_of(self, page: Page) -> list[int]:
        return self._texels[self.slots[page]].tolist()

    def locate(self, pieces: Rects, slots: Numbers) -> Located:
        """For rects of whole tiles, each within the page of its slot."""
        return Located(pieces, self._texels.take(slots, axis=0) + ((pieces[:, :2] & (PAGE - 1)) >> TILE_LEVELS))

    def whole_pages(self, slots: Numbers) -> Located:
        return Located(rects.page_rects(self.pages[slots]), self._texels[slots])

    # Adding and freeing

    def claim(self, pages: Points, *, in_reserved_room: bool = False) -> Numbers:
        """Slots for all of them, or an error and no change. Those that stay blank must be `measured`.

        Textures that are mostly idle shrink, unless the pages are only the first of those that room was made for.
        """
        slots, lacking, keys = self._look_up(pages)
        if len(set(keys)) > len(self._free) and self.empty_count:
            self.free_empty()
            slots, lacking, keys = self._look_up(pages)
        if (not in_reserved_room or len(keys) > len(self._free)) and self.make_room(len(set(keys))):
            slots, lacking, keys = self._look_up(pages)
        if keys:
            new = dict.fromkeys(keys)
            taken = self._free[-len(new) :]
            del self._free[-len(new) :]
            self.slots.update(zip(new, taken, strict=True))
            self.version += 1
            slots[lacking] = found = np.fromiter(map(self.slots.get, keys), np.int64, len(keys))
            self.pages[found] = pages.take(lacking, axis=0)
            self._is_taken[found] = True
        self.use(slots)
        return slots

    def use(self, slots: Numbers) -> None:
        """Claim some slots again, under the same `version`."""
        self._is_used[slots] = True

    def make_room(self, more: int) -> bool:
        """Make room for so many more pages. Returns whether the pages have moved to other slots."""
        if more <= len(self._free) and self._shape.area <= MAX_IDLE * max(len(self.slots) + more + 1, MIN_SLOTS):
            return False
        self._move_to(_shape_for(self.slots_for(more)))
        return True

    def slots_for(self, more: int) -> int:
        """The slots that new textures would get, to hold so many more pages. Raises OutOfRoom if there can be none."""
        needed = len(self.slots) + more + 1
        what = f"a pattern in {needed - 1:,} pages of {PAGE}x{PAGE}"
        wanted = min(int(needed * SPARE), max_slots())
        stored = len(self.bit_planes) * PAGE_BYTES if uses_host_memory(renderer_name()) else 0
        require_memory(max(needed, wanted) * (stored + INDEX_BYTES), what, LESS)
        if needed > wanted:
            raise OutOfRoom(f"{what} is too large: this driver's largest texture holds {wanted - 1:,}.")
        return wanted

    def measured(self, slots: Numbers, held: Rects) -> None:
        """Note the box around the cells of some pages."""
        self.held[slots] = held
        self._is_used[slots] = rects.has_cells(held)

    def free_empty(self) -> None:
        if self.empty_count:
            empty = (self._is_taken & ~self._is_used).nonzero()[0]
            with uninterrupted():
                self.version += 1
                self._is_taken[empty] = False
                self._free += map(self.slots.pop, zip(*self.pages[empty].T.tolist(), strict=True))

    def new_planes(self, count: int) -> list[Target]:
        return _targets(self._shape, count)

    def replace_ages(self, ages: list[Target]) -> None:
        for bit_plane in self.bit_planes[1:]:
            if bit_plane not in ages:
                bit_plane.release()
        self.bit_planes[1:] = ages

    # Copies

    def contents(self) -> Contents:
        used = self.used
        return Contents(self.pages[used], used, self._shape)

    def take_index(self, contents: Contents) -> None:
        """Take another store's pages, in the same slots. Their texels and `held` are still to come."""
        old = self.bit_planes
        self._renew(contents.shape, len(old))
        self._fill_index(contents.pages, contents.slots)
        _release(old)

    def release(self) -> None:
        _release(self.bit_planes)

    def _look_up(self, pages: Points) -> tuple[Numbers, Numbers, list[Page]]:
        """Their slots, the numbers of those that have none, and those pages."""
        slots = self.find(pages)
        lacking = (slots == BLANK).nonzero()[0]
        return slots, lacking, list(zip(*pages.take(lacking, axis=0).T.tolist(), strict=True))

    def _renew(self, shape: Size, bit_planes: int) -> None:
        """Take new, blank textures. If they cannot be had, nothing changes."""
        self.bit_planes = _targets(shape, bit_planes)
        self._shape = shape
        self._texels = _first_texels(np.arange(shape.area), shape)
        self.pages: Points = np.zeros((shape.area, 2), np.int64)  # by slot, as the next two are
        self.held: Rects = np.zeros((shape.area, 4), np.int64)  # around a page's cells, as last measured
        self._is_used = np.zeros(shape.area, np.bool_)  # whether it may hold something
        self._is_taken = np.zeros(shape.area, np.bool_)
        self._fill_index(self.pages[:0], np.zeros(0, np.int64))

    def _fill_index(self, pages: Points, slots: Numbers) -> None:
        self.slots = dict(zip(zip(*pages.T.tolist(), strict=True), slots.tolist(), strict=True))
        self.pages[slots] = pages
        self._is_used[slots] = self._is_taken[slots] = True
        self.version += 1
        self._free: list[int] = (~self._is_used).nonzero()[0][:BLANK:-1].tolist()

    def _move_to(self, shape: Size) -> None:
        used = self.used
        pages = self.pages[used]
        held = self.held[used]
        slots = np.arange(1, len(used) + 1)
        old = self.bit_planes
        with ExitStack() as stack:
            pieces = None
            if len(used):
                texels = _first_texels(slots, shape)
                pieces = stack.enter_context(
                    Located(rects.page_rects(pages), texels).uploaded(self._texels[used] - texels)
                )
            self._renew(shape, len(old))
            stack.callback(_release, old)
            self._fill_index(pages, slots)
            self.held[slots] = held
            if pieces:
                for source, target in zip(old, self.bit_planes, strict=True):
                    finish(move(self._shaders, pieces, source, target))


def _shape_for(slots: int) -> Size:
    """A power of two wide, so that the most that a texture can have is a shape too."""
    columns = min(1 << isqrt(2 * slots).bit_length(), largest_texture() // int(PAGE_TILES[0]))
    return Size(columns, -(-slots // columns))


def _first_texels(slots: Numbers, shape: Size) -> Points:
    rows, columns = np.divmod(slots, shape.width)
    return np.stack([columns, rows], axis=1) * PAGE_TILES


def _targets(shape: Size, count: int) -> list[Target]:
    made: list[Target] = []
    with ExitStack() as undo:
        undo.callback(_release, made)
        for _ in range(count):
            made.append(Target(Size(*(PAGE_TILES * shape).tolist())))
        undo.pop_all()
    return made


def _release(targets: Iterable[Target]) -> None:
    for target in targets:
        target.release()
