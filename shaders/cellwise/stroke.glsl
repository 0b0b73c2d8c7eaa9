// How strongly a stroke paints a cell. The twin of src/ferment/geometry/brush_path.py.

const float MIN_WEIGHT = 1e-6;  // so that rounding does not decide on a cell that is just one radius away

uniform vec2 stroke_middle, stroke_motion;
uniform float stroke_radius;

float distance_from_stroke(vec2 offset) {
    float along = dot(offset, stroke_motion) / max(dot(stroke_motion, stroke_motion), 1e-12);
    return length(offset - clamp(along, -0.5, 0.5) * stroke_motion);
}

float stroke_weight() {
    vec2 offset = vec2(place) - stroke_middle;
    float nearest = distance_from_stroke(offset);
    if (wraps) {
        offset -= vec2(size) * floor(offset / vec2(size) + 0.5);
        for (int i = 0; i < 9; i++) {
            nearest = min(nearest, distance_from_stroke(offset + vec2(size * ivec2(i % 3 - 1, i / 3 - 1))));
        }
    }
    float weight = 1.0 - smoothstep(0.0, stroke_radius, nearest);
    return weight < MIN_WEIGHT ? 0.0 : weight;
}
