#version 330 core

uniform usampler2D cells, marks;
layout(location = 0) out uvec4 new_cells;
layout(location = 1) out uvec4 new_marks;

void main() {
    new_cells = texelFetch(cells, ivec2(gl_FragCoord.xy), 0);
    new_marks = texelFetch(marks, ivec2(gl_FragCoord.xy), 0);
}
