// The body of a reduction: each fragment folds 8 x 8 texels into their sums, or their largest, for
// 4 * LAYERS channels. The shader that includes this supplies value_at.

#ifndef FOLD
#define FOLD 0  // 0: the sum, 1: the largest, 2: the sum of the floats whose bits these are
#endif
#ifndef LAYERS
#define LAYERS 1
#endif

uniform ivec2 fold_size;
layout(location = 0) out uvec4 folded[LAYERS];

uvec4[LAYERS] value_at(ivec2 texel);

uvec4 fold(uvec4 a, uvec4 b) {
    if (FOLD == 2) return floatBitsToUint(uintBitsToFloat(a) + uintBitsToFloat(b));
    return FOLD == 1 ? max(a, b) : a + b;
}

void main() {
    ivec2 first = ivec2(gl_FragCoord.xy) * 8;
    ivec2 end = min(first + 8, fold_size);
    uvec4 kept[LAYERS];
    for (int i = 0; i < LAYERS; i++) kept[i] = uvec4(0u);
    for (int y = first.y; y < end.y; y++) {
        for (int x = first.x; x < end.x; x++) {
            uvec4 value[LAYERS] = value_at(ivec2(x, y));
            for (int i = 0; i < LAYERS; i++) kept[i] = fold(kept[i], value[i]);
        }
    }
    folded = kept;
}
