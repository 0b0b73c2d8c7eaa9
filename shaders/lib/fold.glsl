// The body of a reduction: each fragment folds 8 x 8 texels into their sums, or their largest, for
// 4 * LAYERS channels. The shader that includes this supplies value_at.

#ifndef LARGEST
#define LARGEST 0
#endif
#ifndef LAYERS
#define LAYERS 1
#endif

uniform ivec2 fold_size;
layout(location = 0) out uvec4 folded[LAYERS];

uvec4[LAYERS] value_at(ivec2 texel);

void main() {
    ivec2 first = ivec2(gl_FragCoord.xy) * 8;
    ivec2 end = min(first + 8, fold_size);
    uvec4 kept[LAYERS];
    for (int i = 0; i < LAYERS; i++) kept[i] = uvec4(0u);
    for (int y = first.y; y < end.y; y++) {
        for (int x = first.x; x < end.x; x++) {
            uvec4 value[LAYERS] = value_at(ivec2(x, y));
            for (int i = 0; i < LAYERS; i++) kept[i] = LARGEST == 1 ? max(kept[i], value[i]) : kept[i] + value[i];
        }
    }
    folded = kept;
}
