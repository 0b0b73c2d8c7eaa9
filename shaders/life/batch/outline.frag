#version 330 core
// Draws a texel for each tile of a batch atlas: a bit for each column that holds anything, and one for each such row.
// From these the host works out which tiles open worlds need next.
//
// Variant: BIT_PLANES=4
#include "life/batch/tiles.glsl"

out uvec4 drawn;

void main() {
    int first = own_index() * BIT_PLANES;
    uint columns = 0u, rows = 0u;
    for (int part = 0; part < BIT_PLANES; part++) {
        for (int layer = 0; layer < 4; layer++) {
            uvec4 held = cells_at(first + part, layer);
            columns |= used_columns(held);
            rows |= used_rows(held) << (4 * ((4 * part + layer) / BIT_PLANES));
        }
    }
    drawn = uvec4(columns, rows, 0u, 0u);
}
