#version 330 core

uniform sampler2D image;
in vec2 fragment_uv;
in vec4 fragment_tint;
out vec4 colour;

void main() { colour = fragment_tint * texture(image, fragment_uv); }
