// What a call of `convolve` becomes: one component of this cell's sum, from gather.frag.

float convolved(usampler2D sums, int component) {
    ivec2 texel = ivec2((place.x >> 2) + component * ((size.x + 3) >> 2), place.y);
    return uintBitsToFloat(texelFetch(sums, texel, 0)[place.x & 3]);
}
