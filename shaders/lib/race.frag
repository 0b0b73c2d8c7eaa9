#version 330 core
// About as many fetches and gates as a step of Life. src/ferment/gl/launch.py times it under both launches.
#include "lib/bits.glsl"

uniform usampler2D source;
out uvec4 drawn;

uvec4 near(int x, int y) {
    return texelFetch(source, min(ivec2(gl_FragCoord.xy) + ivec2(x, y), textureSize(source, 0) - 1), 0);
}

void main() {
    uvec4 a = near(0, 0) + uvec4(gl_FragCoord.xyxy), b = near(1, 0), c = near(0, 1), d = near(1, 1);
    for (int turn = 0; turn < 32; turn++) {
        a ^= majority(b << 1, c, ~d.yzwx);
        b ^= majority(c >> 1, d, a);
        c ^= a << 5;
        d ^= b.wxyz;
    }
    drawn = a ^ b ^ c ^ d;
}
