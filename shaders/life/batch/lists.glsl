// A batch atlas keeps everything in *lists*: textures whose texels are numbered in reading order, and whose width is a
// power of two. A list may have several layers. src/ferment/models/life/batch/lists.py makes them.
#include "lib/bits.glsl"

uniform int drawn_width;  // of the list that is drawn to
uniform int drawn_first, drawn_count;  // the texels that are wanted

// Which of the wanted texels this one is. A draw covers whole rows, and those after the last repeat it.
int own_index() {
    ivec2 place = ivec2(gl_FragCoord.xy);
    return clamp(place.y * drawn_width + place.x - drawn_first, 0, drawn_count - 1);
}

ivec2 place_in(usampler2D list, int index) {
    int width = textureSize(list, 0).x;
    return ivec2(index & (width - 1), index >> lowest_bit(uint(width)));
}

uvec4 item(usampler2D list, int index) { return texelFetch(list, place_in(list, index), 0); }
