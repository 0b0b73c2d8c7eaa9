#version 330 core
// Fading trails: where a block has emptied, a faint copy of what the last picture showed there.
// Colours are multiplied by their coverage, which is in alpha, as sample.glsl draws them.
#include "view/palette.glsl"

uniform sampler2D samples, past;
uniform ivec2 shift;       // from a texel of `samples` to the same block in `past`
uniform ivec2 past_count;  // the texels of `past` that are in use
uniform ivec2 period;      // of a torus, in blocks; else 0
out vec4 trailed;

const float STRONGEST = 0.42;  // so that a trail is never taken for a cell
const float FADE = 0.88;       // what is left after each picture
const float COOLING = 0.45;    // how quickly its colour turns to ink_middle

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy), then = texel + shift;
    then += period * (ivec2(lessThan(then, ivec2(0))) - ivec2(greaterThanEqual(then, period)));
    bool known = all(greaterThanEqual(then, ivec2(0))) && all(lessThan(then, past_count));
    vec4 now = texelFetch(samples, texel, 0), old = known ? texelFetch(past, then, 0) : vec4(0.0);

    float strength = min(old.a * FADE - 0.002, STRONGEST);
    vec3 ink = mix(old.rgb / max(old.a, 0.001), ink_middle, COOLING);
    trailed = now + vec4(ink, 1.0) * max(strength - now.a, 0.0);
}
