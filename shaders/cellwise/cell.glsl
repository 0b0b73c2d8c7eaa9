// An example. For each model, src/ferment/models/cellwise/glsl.py generates what is included in its place.

struct Cell { int state; };
const int CELL_LAYERS = 1;
uniform usampler2D layer0;

float first_field(Cell me) { return float(me.state); }
uvec4[CELL_LAYERS] pack_cell(Cell me) { return uvec4[CELL_LAYERS](uvec4(uint(me.state & 255), 0u, 0u, 0u)); }

// All zeros unless it is `there`.
Cell fetch_cell(ivec2 p, bool there) {
    uvec4 words[CELL_LAYERS] = uvec4[CELL_LAYERS](texelFetch(layer0, p, 0) * uint(there));
    return Cell(int(words[0][0]));
}
