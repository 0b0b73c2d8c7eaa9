"""Moves cells between arrays and a store's pages."""

import numpy as np

from ferment.geometry.grid import Box, Cells, Mask
from ferment.geometry.pages import PAGE, Page, held_under, page_box, pages_under, rects_around
from ferment.gl.engine import Fetch
from ferment.models.life.gpu.open_world.page_store import PageStore
from ferment.models.life.gpu.sparse import rects
from ferment.models.life.gpu.sparse.rects import PAGE_TILES, Numbers, Points
from ferment.models.life.gpu.states import to_bit_planes, to_states
from ferment.models.life.gpu.tiles import pack, tiles_under, unpack
from ferment.models.life.rules.lookup import AnyRule
from ferment.util.future import Future, gather


def read(store: PageStore, rule: AnyRule, box: Box, fetch: Fetch) -> Future[Cells]:
    parts = [(page, page_box(page).overlap(box)) for page in held_under(box, store.slots)]
    asked = [
        gather(fetch(bit_plane, _stored(store, page, part), 0) for bit_plane in store.bit_planes)
        for page, part in parts
    ]

    def assemble(found: list[list[np.ndarray]]) -> Cells:
        cells = np.zeros(box.shape, np.uint8)
        for (_, part), bit_planes in zip(parts, found, strict=True):
            cells[part.moved(-box.x, -box.y).slices] = to_states([unpack(texels, part) for texels in bit_planes], rule)
        return cells

    return gather(asked).then(assemble)


def write(store: PageStore, rule: AnyRule, box: Box, cells: Cells, mask: Mask | None) -> list[Page]:
    """Returns the pages that were written to. An empty one is not made just to hold zeros."""
    if box.empty:
        return []
    tiles = tiles_under(box)
    stencil = pack(True if mask is None else mask, box)
    bit_planes = [pack(bits, box) & stencil for bits in to_bit_planes(cells, rule)]
    nonzero = np.bitwise_or.reduce(bit_planes)
    parts = {}
    for page in pages_under(box):
        part = page_box(page).overlap(box)
        within = tiles_under(part).moved(-tiles.x, -tiles.y).slices
        if (stencil if page in store.slots else nonzero)[within].any():
            parts[page] = part, within, page in store.slots
    if parts:
        store.claim(np.array(list(parts)))
    for page, (part, within, existed) in parts.items():
        place = _stored(store, page, part)
        kept = ~stencil[within]
        for target, texels in zip(store.bit_planes, bit_planes, strict=True):
            old = target.read(place) & kept if existed and kept.any() else 0
            target.write(place.x, place.y, texels[within] | old)
    return list(parts)


def write_new(store: PageStore, rule: AnyRule, pages: Points, cells: Cells, kinds: Numbers) -> None:
    """Give each of some pages that have no slot yet the `cells[kind]`. Slots that lie side by side share an upload."""
    if not len(pages):
        return
    slots = store.claim(pages, in_reserved_room=True)
    store.measured(slots, rects.moved(rects_around(cells)[kinds], pages * PAGE))
    order = slots.argsort()
    texels = store.texels(slots[order])
    across, down = PAGE_TILES.tolist()
    breaks = np.flatnonzero((np.diff(texels, axis=0) != (across, 0)).any(axis=1)) + 1
    stacked = cells.reshape(-1, PAGE)
    for target, bits in zip(store.bit_planes, to_bit_planes(stacked, rule), strict=True):
        tiles = pack(bits, Box.of(stacked)).reshape(len(cells), down, across, -1).swapaxes(0, 1)
        for start, row in zip([0, *breaks], np.split(kinds[order], breaks), strict=True):
            x, y = texels[start].tolist()
            target.write(x, y, tiles.take(row, axis=1).reshape(down, len(row) * across, -1))


def _stored(store: PageStore, page: Page, part: Box) -> Box:
    """The texels that hold some cells of a page."""
    return tiles_under(part.moved(-page[0] * PAGE, -page[1] * PAGE)).moved(*store.texel_of(page))
