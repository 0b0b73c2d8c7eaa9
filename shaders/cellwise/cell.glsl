// An example. For each model, src/ferment/models/cellwise/gpu/glsl.py generates what is included in its place.

struct Cell { int state; };
const int CELL_LAYERS = 1;
#define Words uvec4[CELL_LAYERS]
#define EACH_LAYER(words) words[0]
uniform usampler2D layer0;

// All zeros unless it is `there`.
Words fetch_words(ivec2 p, bool there) {
    Words words = Words(texel_at(layer0, p));
#ifdef FIRST_PHASE
    words[0][2] = 0u;  // a scratch field would be reset here
#endif
    return Words(words[0] & (there ? ALL : 0u));
}

// `cut` is the line of a loop that was cut off, or 0.
Cell as_cell(Words words) { return Cell(int(words[0][0])); }
Words as_words(Cell me, uint cut) { return Words(uvec4(min(uint(me.state), 255u), cut, 0u, 0u)); }
uint cut_in(Words words) { return words[0][1]; }
bool is_populated(Cell me) { return me.state != 0; }
bool is_valid(Cell me) { return me.state < 2; }
uint invalid_field(Cell me) { return !(me.state < 2) ? 1u : 0u; }  // the first, counted from 1
