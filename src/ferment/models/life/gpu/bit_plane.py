"""One double-buffered bit plane of a grid on the GPU."""

from contextlib import ExitStack
from typing import Any

import moderngl
from numpy.typing import NDArray

from ferment.geometry.grid import Box, Size
from ferment.geometry.seams import mirrored_axes, shifts
from ferment.geometry.topology import Topology
from ferment.gl.context import largest_texture
from ferment.gl.engine import bands
from ferment.gl.shaders import Defines, Shaders
from ferment.gl.target import PingPong, new_texture, require_room
from ferment.models.life.gpu.tiles import HALO, TILE, pack, texels_under, tiles_under
from ferment.models.life.soup import SoupPass


def texture_size(grid: Size) -> Size:
    tiles = tiles_under(Box(0, 0, *grid))
    return Size(tiles.width + 2 * HALO.width, tiles.height + 2 * HALO.height)


def require_bit_planes(grid: Size, bit_planes: int) -> None:
    largest = Size(*((largest_texture() - 2 * halo) * side for halo, side in zip(HALO, TILE, strict=True)))
    require_room(grid, largest, texture_size(grid), 2 * bit_planes)


class BitPlane(PingPong):
    def __init__(self, shaders: Shaders, grid: Size) -> None:
        super().__init__(texture_size(grid))
        self._shaders = shaders
        self.grid = grid
        self.area = texels_under(Box(0, 0, *grid))

    @property
    def texture(self) -> moderngl.Texture:
        return self.front.texture

    def write(self, box: Box, bits: NDArray[Any], mask: NDArray[Any] | bool) -> None:
        tiles = tiles_under(box)
        with ExitStack() as stack:
            uniforms: dict[str, Any] = {"cells": self.texture, "first_tile": tiles[:2]}
            for name, values in (("block", bits), ("stencil", mask)):
                uniforms[name] = new_texture(tiles.size, data=pack(values, box))
                stack.callback(uniforms[name].release)
            self._redraw("life/edit/paint.frag", [texels_under(box)], uniforms)

    def fill(self, box: Box, on: bool, soup: SoupPass | None = None) -> None:
        """With a `soup`, that is laid there, and `on` inverts it."""
        uniforms = {"cells": self.texture, "first": box[:2], "end": (box.right, box.bottom), "inverted": on}
        defines = {}
        if soup:
            uniforms |= soup.uniforms
            defines = {"SOUP": 1, **soup.defines}
        for band in bands(texels_under(box), cost=4 if soup else 1):
            self._redraw("life/edit/fill.frag", [band], uniforms, defines)

    def fill_halo(self, depth: int, wraps: bool, background: int, within: Box | None = None) -> None:
        """Make the cells up to `depth` beyond the edges right, or those of them `within` a box."""
        halo = self._halo(depth)
        if within:
            halo = [side.overlap(texels_under(within)) for side in halo]
        cuts_tiles = wraps and (self.grid.width % TILE.width or self.grid.height % TILE.height)
        defines = {} if cuts_tiles else {"WHOLE_TILES": 1}
        self._redraw("life/edges/halo.frag", halo, self.as_source((0, 0), wraps, background), defines)

    def fill_seams(self, depth: int, topology: Topology) -> None:
        """Make the cells up to `depth` beyond a twisted grid's edges right."""
        uniforms = {"cells": self.texture, "grid_size": self.grid, "reach": depth, "sphere": topology.kind == "sphere"}
        uniforms |= {"mirrored": mirrored_axes(topology), "lap_shift": shifts(topology, self.grid)}
        self._redraw("life/edges/seams.frag", self._halo(depth), uniforms)

    def adopt(self, other: "BitPlane", shift: tuple[int, int], background: int) -> None:
        uniforms = other.as_source(shift, False, background) | {"source": other.texture}
        name = "lib/copy.frag" if shift == (0, 0) and other.grid == self.grid else "life/edges/halo.frag"
        for band in bands(self.area):
            self._shaders.draw(name, self.front.framebuffer, band, uniforms)

    def as_source(self, shift: tuple[int, int], wraps: bool, background: int) -> dict[str, Any]:
        """The uniforms with which halo.frag reads this bit plane."""
        edges = {"wraps": wraps, "background": bool(background)}
        return {"cells": self.texture, "grid_size": self.grid, "shift": shift, **edges}

    def _halo(self, depth: int) -> list[Box]:
        """The texels with any cells up to `depth` beyond the edges."""
        outer = texels_under(Box(0, 0, *self.grid).grown(depth))
        return outer.ring_around(Box(*HALO, self.grid.width // TILE.width, self.grid.height // TILE.height))

    def _redraw(self, name: str, areas: list[Box], uniforms: dict[str, Any], defines: Defines | None = None) -> None:
        """Change part of the front. A shader cannot read what it draws, so it goes by way of the back."""
        self._shaders.draw(name, self.back.framebuffer, areas, uniforms, defines)
        self._shaders.draw("lib/copy.frag", self.front.framebuffer, areas, {"source": self.back.texture})
