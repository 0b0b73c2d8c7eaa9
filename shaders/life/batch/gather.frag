#version 330 core
// Makes a new list of tiles from those of two others. It copies worlds, drops them, and adds blank tiles.
#include "life/batch/lists.glsl"

uniform usampler2D cells0, cells1, cells2, cells3, others0, others1, others2, others3;
uniform usampler2D sources;  // for each part that is drawn, four to a texel: n for part n of `cells`, ~n for `others`
layout(location = 0) out uvec4 drawn[4];

void main() {
    int index = own_index(), source = int(item(sources, index >> 2)[index & 3]);
    if (source >= 0) {
        drawn = uvec4[4](item(cells0, source), item(cells1, source), item(cells2, source), item(cells3, source));
    } else {
        source = ~source;
        drawn = uvec4[4](item(others0, source), item(others1, source), item(others2, source), item(others3, source));
    }
}
