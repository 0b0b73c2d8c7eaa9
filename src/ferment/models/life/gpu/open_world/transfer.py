"""Moves cells between arrays and a store's pages, a page at a time."""

import numpy as np

from ferment.geometry.grid import Box, Cells, Mask
from ferment.geometry.pages import PAGE, Page, held_under, page_box, pages_under
from ferment.gl.engine import Fetch
from ferment.models.life.gpu.open_world.page_store import PageStore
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


def _stored(store: PageStore, page: Page, part: Box) -> Box:
    """The texels that hold some cells of a page."""
    return tiles_under(part.moved(-page[0] * PAGE, -page[1] * PAGE)).moved(*store.texel_of(page))
