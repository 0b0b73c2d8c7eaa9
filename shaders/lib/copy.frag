#version 330 core

uniform usampler2D source;
out uvec4 copied;

void main() { copied = texelFetch(source, ivec2(gl_FragCoord.xy), 0); }
