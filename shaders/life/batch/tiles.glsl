// A *batch atlas* holds many worlds as one list of tiles of 24 x 16 cells. src/ferment/models/life/batch/ lays it out.
//
// A word is a row of a tile, with its leftmost cell in the lowest bit. A texel is a *quarter* of the tile, four rows,
// in one bit plane. Bit plane k holds bit k of every cell's state. Under B0, live cells are stored as they differ from
// empty space.
//
// A tile's texels go by quarter and then by bit plane. Each four of them are a *part*: one place in the list's four
// layers, which one fragment draws. So a tile has as many parts as bit planes: 1, 2, 4 or 8.
//
//     two states     part 0:  q0     q1     q2     q3             q: quarter, p: bit plane
//     three or four  part 0:  q0 p0  q0 p1  q1 p0  q1 p1
//                    part 1:  q2 p0  q2 p1  q3 p0  q3 p1
#include "life/batch/lists.glsl"

#ifndef BIT_PLANES
#define BIT_PLANES 1
#endif
const int WIDTH = 24, HEIGHT = 16;

uniform usampler2D cells0, cells1, cells2, cells3;

// One layer of a part. The layer must be known when the shader is compiled, or all four are fetched.
uvec4 cells_at(int part, int layer) {
    ivec2 place = place_in(cells0, part);
    if (layer == 0) return texelFetch(cells0, place, 0);
    if (layer == 1) return texelFetch(cells1, place, 0);
    if (layer == 2) return texelFetch(cells2, place, 0);
    return texelFetch(cells3, place, 0);
}

// A bit for each of a quarter's columns that holds anything, and one for each such row.
uint used_columns(uvec4 rows) { return rows.x | rows.y | rows.z | rows.w; }
uint used_rows(uvec4 rows) { return used_columns(min(rows, 1u) << uvec4(0, 1, 2, 3)); }
