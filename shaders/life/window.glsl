// A tile's rows, widened to 32 cells: eight more on the left and eight on the right.
#include "life/tiles.glsl"

void load_wide_rows(usampler2D plane, ivec2 tile, out uvec4 upper, out uvec4 lower) {
    uvec4 west = fetch_tile(plane, tile - ivec2(1, 0));
    uvec4 middle = fetch_tile(plane, tile);
    uvec4 east = fetch_tile(plane, tile + ivec2(1, 0));
    upper = (upper_rows(west) >> 8) | (upper_rows(middle) << 8) | (upper_rows(east) << 24);
    lower = (lower_rows(west) >> 8) | (lower_rows(middle) << 8) | (lower_rows(east) << 24);
}
