// Reads a model's inputs. The twin of src/ferment/models/cellwise/reference/inputs.py.

const int INPUT_ROW_BITS = 12;  // An input's items lie in order, in rows of 4,096, whatever its shape.

vec4 item_of(sampler2D items, int number) {
    return texelFetch(items, ivec2(number & ((1 << INPUT_ROW_BITS) - 1), number >> INPUT_ROW_BITS), 0);
}

// Beyond its ends an array is 0.
float number_of(sampler2D items, ivec3 shape, ivec3 index) {
    bool is_within = all(lessThan(uvec3(index), uvec3(shape)));
    return is_within ? item_of(items, (index.x * shape.y + index.y) * shape.z + index.z).x : 0.0;
}

// Beyond its edges a picture goes on as they are. It is blended here, as drivers' own filters differ.
vec4 pixel_of(sampler2D items, ivec2 sides, vec2 uv) {
    vec2 spot = clamp(uv * vec2(sides) - 0.5, vec2(0.0), vec2(sides - 1));
    ivec2 first = clamp(ivec2(spot), ivec2(0), sides - 1), next = min(first + 1, sides - 1);
    vec2 share = spot - vec2(first);
    vec4 upper = mix(item_of(items, first.y * sides.x + first.x), item_of(items, first.y * sides.x + next.x), share.x);
    vec4 lower = mix(item_of(items, next.y * sides.x + first.x), item_of(items, next.y * sides.x + next.x), share.x);
    return mix(upper, lower, share.y);
}
