#version 330 core
// Covers up to four rectangles of the target, one per instance, so that a fragment shader runs on each texel.

uniform ivec4 areas[4];  // x, y, width, height
uniform ivec2 target_size;
uniform float mask_depth;  // from 0 to 1. See src/ferment/gl/mask.py

void main() {
    ivec4 area = areas[gl_InstanceID];
    ivec2 corner = area.xy + area.zw * ivec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(2.0 * vec2(corner) / vec2(target_size) - 1.0, 2.0 * mask_depth - 1.0, 1.0);
}
