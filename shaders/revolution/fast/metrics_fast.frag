#version 330 core
// metrics_tally.frag and metrics_totals.frag in one, from the RED status that the next survey needs anyway.
#include "revolution/lib/tally.glsl"

uniform usampler2D red_status, flags;
uniform ivec2 grid_size;
layout(location = 0) out uvec4 folded[4];  // of 8 x 8 quads, as lib/fold.glsl would leave them

uvec4 tally_at(ivec2 quad) {
    ivec2 fetched = min(quad, (grid_size - 1) / 2);
    uvec4 statuses = texelFetch(red_status, fetched, 0), own = texelFetch(flags, fetched, 0), tally = uvec4(0u);
    for (int i = 0; i < 4; i++) {
        bool on_grid = all(lessThan(2 * quad + ivec2(i & 1, i >> 1), grid_size));
        tally += tally_of(on_grid ? statuses[i] : EMPTY, on_grid && get(statuses[i], LEGITIMATE) == 1, on_grid ? own[i] : 0u);
    }
    return tally;
}

// Of 128 places, which a byte can count.
uvec4 tally_of_half(ivec2 first) {
    uvec4 tally = uvec4(0u);
    for (int n = 0; n < 32; n++) tally += tally_at(first + ivec2(n & 7, n >> 3));
    return tally;
}

void main() {
    ivec2 first = ivec2(gl_FragCoord.xy) * 8;
    uvec4 upper[4] = as_layers(tally_of_half(first)), lower[4] = as_layers(tally_of_half(first + ivec2(0, 4)));
    for (int i = 0; i < 4; i++) folded[i] = upper[i] + lower[i];
}
