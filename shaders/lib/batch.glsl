// Lets a shader that was written for one world draw many. src/ferment/gl/shading/batched.py puts this first, and
// makes the shader use it in place of gl_FragCoord, texelFetch, textureLod and the uniforms that are a world's own.
//
// Every texture is cut into the same columns and rows of *slots*, and a world has the same slot in each:
//
//     the cells               the sums        the parameters
//     +-----+-----+-----+     +--+--+--+      +----+----+----+
//     |  0  |  1  |  2  |     |0 |1 |2 |      | 0  | 1  | 2  |
//     |     |     |     |     +--+--+--+      +----+----+----+
//     +-----+-----+-----+     |3 |4 |5 |      | 3  | 4  | 5  |
//     |  3  |  4  |  5  |     +--+--+--+      +----+----+----+
//     |     |     |     |
//     +-----+-----+-----+

uniform vec2 batch_slot_size;   // in the target, in texels
uniform vec2 batch_slot_share;  // of any texture
uniform usampler2D batch_parameters;
uniform usampler2D batch_keys;  // a row for each of several steps
uniform int batch_key_row;

vec2 batch_slot = floor(gl_FragCoord.xy / batch_slot_size);
vec4 batch_coord = vec4(gl_FragCoord.xy - batch_slot * batch_slot_size, gl_FragCoord.zw);

uvec4 batch_fetch(usampler2D image, ivec2 texel, int level) {
    ivec2 corner = ivec2(vec2(textureSize(image, 0)) * (batch_slot * batch_slot_share) + 0.5);
    return texelFetch(image, corner + texel, 0);
}

// It repeats the slot, as a texture repeats itself.
uvec4 batch_texture(usampler2D image, vec2 uv, float level) {
    return textureLod(image, (batch_slot + fract(uv)) * batch_slot_share, 0.0);
}

// Only a model's inputs and colours are textures of floats, and all worlds share those.
vec4 batch_fetch(sampler2D image, ivec2 texel, int level) { return texelFetch(image, texel, 0); }
vec4 batch_texture(sampler2D image, vec2 uv, float level) { return textureLod(image, uv, 0.0); }

uint batch_parameter(int word) { return batch_fetch(batch_parameters, ivec2(word >> 2, 0), 0)[word & 3]; }
uint batch_key(int word) { return batch_fetch(batch_keys, ivec2(word >> 2, batch_key_row), 0)[word & 3]; }
