// A list of rectangles, as src/ferment/gl/pieces.py lays it out. A shader either draws them, through piece.glsl,
// or draws a texel for each.

uniform usampler2D pieces;

struct Piece {
    ivec4 area;   // x, y, width, height
    ivec4 extra;  // what the shader makes of it
};

Piece piece_at(ivec2 place) {
    ivec2 texel = place * ivec2(2, 1);
    return Piece(ivec4(texelFetch(pieces, texel, 0)), ivec4(texelFetch(pieces, texel + ivec2(1, 0), 0)));
}
