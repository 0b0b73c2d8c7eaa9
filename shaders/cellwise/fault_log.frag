#version 330 core
// The fault log alone, for a model whose cells leave step.frag no output for it.

#include "cellwise/stored.glsl"
#include "cellwise/fault_log.glsl"

out uvec4 drawn;

void main() {
    ivec2 cell = ivec2(gl_FragCoord.xy);
    drawn = uvec4(log_entry_of(cell, fetch_words(cell, true)));
}
