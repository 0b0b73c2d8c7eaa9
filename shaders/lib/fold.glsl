// The body of a reduction: each fragment folds 8 x 8 texels into their sum, or their largest.
// The shader that includes this supplies value_at.

#ifndef LARGEST
#define LARGEST 0
#endif

uniform ivec2 fold_size;
out uvec4 folded;

uvec4 value_at(ivec2 texel);

void main() {
    ivec2 first = ivec2(gl_FragCoord.xy) * 8;
    ivec2 end = min(first + 8, fold_size);
    folded = uvec4(0u);
    for (int y = first.y; y < end.y; y++) {
        for (int x = first.x; x < end.x; x++) {
            uvec4 value = value_at(ivec2(x, y));
            folded = LARGEST == 1 ? max(folded, value) : folded + value;
        }
    }
}
