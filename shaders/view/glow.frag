#version 330 core
// Half of the glow's blur. It runs across, shrinking the picture as it goes, and then down.

uniform sampler2D source;
uniform ivec2 source_count;  // the texels that are in use
uniform int shrink;
uniform vec2 direction;
out vec4 blurred;

const float WEIGHTS[7] = float[7](0.05, 0.12, 0.2, 0.26, 0.2, 0.12, 0.05);

void main() {
    blurred = vec4(0.0);
    for (int i = 0; i < 7; i++) {
        // Each tap blends four texels. Taps lie on alternate sides, so that shrinking skips no row.
        vec2 aside = shrink > 2 ? direction.yx * float(1 - 2 * (i & 1)) : vec2(0.0);
        vec2 place = (gl_FragCoord.xy + direction * float(i - 3)) * float(shrink) + aside;
        place = clamp(place, vec2(0.5), vec2(source_count) - 0.5);
        blurred += WEIGHTS[i] * textureLod(source, place / vec2(textureSize(source, 0)), 0.0);
    }
}
