#version 330 core

uniform usampler2D cells, flags;
layout(location = 0) out uvec4 new_cells;
layout(location = 1) out uvec4 new_flags;

void main() {
    new_cells = texelFetch(cells, ivec2(gl_FragCoord.xy), 0);
    new_flags = texelFetch(flags, ivec2(gl_FragCoord.xy), 0);
}
