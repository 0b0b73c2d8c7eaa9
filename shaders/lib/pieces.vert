#version 330 core
// Covers the rectangles of a list, one per instance.
#include "lib/pieces.glsl"

uniform int first_piece;
uniform ivec2 target_size;
flat out ivec4 extra;

void main() {
    int number = first_piece + gl_InstanceID, columns = textureSize(pieces, 0).x / 2;
    Piece piece = piece_at(ivec2(number % columns, number / columns));
    ivec2 corner = piece.area.xy + piece.area.zw * ivec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(2.0 * vec2(corner) / vec2(target_size) - 1.0, 0.0, 1.0);
    extra = piece.extra;
}
