// A *tally* is the counts of a few places, a byte each, in the order of the texels in counters.glsl.
#include "revolution/lib/cell.glsl"

// Four bits, moved apart into a byte each.
uint to_bytes(uint bits) { return ((bits & 15u) * 0x00204081u) & 0x01010101u; }

uvec4 tally_of(uint cell, bool legitimate, uint flag_word) {
    uint kinds = ((1u << get(cell, KIND)) >> 1) | (uint(legitimate) << 3);
    bool converted = (flag_word & CONVERTED) != 0u;
    bool spawned_white = (flag_word & SPAWNED) != 0u && is(cell, WHITE) && !converted;
    uint sides = uint(converted) | (uint(converted && is(cell, RED)) << 1) | (uint(spawned_white) << 2);
    return uvec4(to_bytes(kinds), to_bytes(flag_word), to_bytes(flag_word >> 4), to_bytes(sides));
}

uvec4 bytes_of(uint word) { return (uvec4(word) >> uvec4(0, 8, 16, 24)) & 255u; }

uvec4[4] as_layers(uvec4 counts) {
    return uvec4[4](bytes_of(counts.x), bytes_of(counts.y), bytes_of(counts.z), bytes_of(counts.w));
}
