#version 330 core
// Phase 12, global metrics: each quad's counts, a byte each, in the order of the texels in world.glsl.
// Variant: RIM=1
#include "revolution/terms.glsl"

uniform usampler2D marks;
out uvec4 tally;

// Four bits, moved apart into a byte each.
uint to_bytes(uint bits) { return ((bits & 15u) * 0x00204081u) & 0x01010101u; }

uvec4 count(ivec2 p, uint mark) {
    uint kinds = ((1u << get(cell(p), KIND)) >> 1) | (uint(legitimate(p)) << 3);
    bool converted = (mark & CONVERTED) != 0u;
    bool spawned_white = (mark & SPAWNED) != 0u && holds(p, WHITE) && !converted;
    uint sides = uint(converted) | (uint(converted && holds(p, RED)) << 1) | (uint(spawned_white) << 2);
    return uvec4(to_bytes(kinds), to_bytes(mark), to_bytes(mark >> 4), to_bytes(sides)) * uint(on_grid(p));
}

void main() {
    look_around();
    uvec4 own = texelFetch(marks, this_quad(), 0);
    tally = count(ivec2(0, 0), own.x) + count(ivec2(1, 0), own.y) + count(ivec2(0, 1), own.z) + count(ivec2(1, 1), own.w);
}
