#version 330 core
// The random start: a crowd, and blocks of RED laid over it.
// Variant: EDGE=1
#include "revolution/lib/quads.glsl"

uniform uvec2 key_start_white, key_start_neutral, key_start_cluster;
layout(location = 0) out uvec4 new_cells;
layout(location = 1) out uvec4 new_flags;

bool is_centre(ivec2 p) {
    return (wraps || on_grid(p)) && chance(roll(key_start_cluster, wrap_once(place(p), grid_size)), cluster_density);
}

uint start(ivec2 p) {
    bool in_block = is_centre(p);
    for (int d = 0; d < 8; d++) in_block = is_centre(p + DIRECTIONS[d]) || in_block;
    if (in_block) return set(set(RED, TIMER, legitimacy), ENERGY, max_energy);
    if (chance_at(key_start_white, p, white_density)) return WHITE;
    return chance_at(key_start_neutral, p, neutral_density) ? NEUTRAL : EMPTY;
}

void main() {
    new_cells = EACH_PLACE(start);
    new_flags = uvec4(0u);
}
