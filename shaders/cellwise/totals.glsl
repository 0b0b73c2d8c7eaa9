// For a shader that finishes the sums of one layer of shares: four counts, with a texel each. It draws all the totals,
// and takes those of the other layers from the draw before.

uniform int summed_layer;
uniform usampler2D earlier_totals;
out uvec4 drawn;

uvec4 total_of(int count);  // of the layer's four

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    drawn = texel.x >> 2 == summed_layer ? total_of(texel.x & 3) : texelFetch(earlier_totals, texel, 0);
}
