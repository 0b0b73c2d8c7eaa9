#version 330 core
// Dear ImGui's triangles.

uniform mat4 projection;
in vec2 position;
in vec2 uv;
in vec4 tint;
out vec2 fragment_uv;
out vec4 fragment_tint;

void main() {
    fragment_uv = uv;
    fragment_tint = tint;
    gl_Position = projection * vec4(position, 0.0, 1.0);
}
