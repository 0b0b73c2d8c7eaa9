#version 330 core
// Fills the halo of a twisted grid before a step, cell by cell. The twin of src/ferment/geometry/seams.py.
#include "life/lib/tiles.glsl"

uniform usampler2D cells;
uniform bvec2 mirrored;  // whether x is by a lap along y, and y by one along x
uniform ivec2 lap_shift;  // what such a lap adds
uniform bool sphere;
uniform int reach;  // beyond the edges. Most of a tile may lie further out, and is left blank
out uvec4 drawn;

ivec2 home(ivec2 place) {
    ivec2 cell = wrap(place, grid_size), laps = (place - cell) / grid_size;
    ivec2 odd = laps & 1, reflected = grid_size - 1 - cell;
    if (sphere) {
        cell += odd * (reflected - cell);
        return odd.x == odd.y ? cell : cell.yx;
    }
    ivec2 if_mirrored = cell + odd.yx * (reflected + lap_shift - cell), if_shifted = cell + laps.yx * lap_shift;
    return wrap(ivec2(mirrored.x ? if_mirrored.x : if_shifted.x, mirrored.y ? if_mirrored.y : if_shifted.y), grid_size);
}

void main() {
    uvec4 tile = uvec4(0u);
    ivec2 corner = this_tile() * TILE;
    ivec2 first = max(-reach - corner, 0), end = min(grid_size + reach - corner, TILE);
    for (int y = first.y; y < end.y; y++) {
        for (int x = first.x; x < end.x; x++) {
            ivec2 cell = home(corner + ivec2(x, y));
            uint bit = (row_of(fetch_tile(cells, tile_of(cell)), cell.y & 7) >> (cell.x & 15)) & 1u;
            tile |= only_row(bit << x, y);
        }
    }
    drawn = tile;
}
