#version 330 core
// The fast survey, last pass: surveys the quads with RED in view. Only a block heads for WHITE or for distress, so
// those two pulls are left out where nothing is legitimate.
// Variant: SIGHT=8 FEAR_RADIUS=1 SUPPORT_RADIUS=2
#include "revolution/fast/bit_rows.glsl"
#include "revolution/lib/record.glsl"

uniform usampler2D red_status, red_rows, white_rows, distress_rows;
out uvec4 surveyed;

// Read as a number, the bits beside a place are the sum of their weights: each counts twice the one beyond it.
Pull pull_of(usampler2D members, bool needed) {
    const uvec4 column = uvec4(0, 1, 0, 1);
    Pull pull = Pull(ivec4(0), ivec4(0));
    for (int down = needed ? -in_quads(sight) : SIGHT_QUADS + 1; down <= in_quads(sight); down++) {
        uvec4 rows = rows_of(members, down);
        ivec4 left_and_own = ivec4((rows.xxyy >> column & 0x1ffu) >> (8 - sight));
        ivec4 right = ivec4((rows.zzww >> column.yxyx & 0xffu) >> (8 - sight));
        ivec4 sideways = right - (left_and_own & ((1 << sight) - 1)), whole = left_and_own + right;

        ivec3 dy = 2 * down + ivec3(-1, 0, 1), weights = ivec3(weight(dy.x), weight(dy.y), weight(dy.z));
        pull.x += sideways.xyxy * weights.yyxx + sideways.zwzw * weights.zzyy;
        weights *= sign(dy);
        pull.y += whole.xyxy * weights.yyxx + whole.zwzw * weights.zzyy;
    }
    return pull;
}

void main() {
    bool has_block = (texelFetch(red_status, this_quad(), 0) >> LEGITIMATE.shift & 1u) != uvec4(0u);
    fear = count_within(red_rows, fear_radius);
    crowd = count_within(white_rows, support_radius);
    red_pull = pull_of(red_rows, true);
    white_pull = pull_of(white_rows, has_block);
    distress_pull = pull_of(distress_rows, has_block);
    surveyed = uvec4(record(0), record(1), record(2), record(3));
}
