// Tables of colours, a row each, from src/ferment/gl/colour_tables.py. A colour is times its coverage.

uniform sampler2D colour_tables;

vec4 table_entry(int row, int entry) { return texelFetch(colour_tables, ivec2(clamp(entry, 0, 255), row), 0); }

// `ends` are the values of its first entry and its last.
vec4 along_scale(int row, float value, vec2 ends) {
    float along = clamp((value - ends.x) / (ends.y - ends.x), 0.0, 1.0);
    return textureLod(colour_tables, (vec2(255.0 * along, row) + 0.5) / vec2(textureSize(colour_tables, 0)), 0.0);
}
