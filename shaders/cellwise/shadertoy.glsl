// What Shadertoy gives to a buffer's code. Its y points up, and a grid's points down.
// src/ferment/models/cellwise/code/shadertoy.py has the same names.

#define iResolution vec3(size, 1.0)
#define iChannelResolution vec3[4](iResolution, vec3(0.0), vec3(0.0), vec3(0.0))
#define iFrame generation
#define iTime (float(generation) / 60.0)
#define iTimeDelta (1.0 / 60.0)
#define iFrameRate 60.0
#define FRAG_COORD vec4(float(place.x) + 0.5, float(size.y - place.y) - 0.5, 0.5, 1.0)

// There is only one, so it holds nothing. The code may still pass it to its own functions.
struct Channel { int unused; };
const Channel iChannel0 = Channel(0);

vec4 first_as_vec4(Cell me);

vec4 channel_at(ivec2 pixel) { return first_as_vec4(at(pixel.x - place.x, size.y - 1 - pixel.y - place.y)); }

vec4 channel_between(vec2 uv, ivec2 offset) {
    vec2 spot = uv * vec2(size) - 0.5;
    ivec2 first = ivec2(floor(spot)) + offset;
    vec2 share = fract(spot);
    vec4 lower = mix(channel_at(first), channel_at(first + ivec2(1, 0)), share.x);
    vec4 upper = mix(channel_at(first + ivec2(0, 1)), channel_at(first + 1), share.x);
    return mix(lower, upper, share.y);
}

ivec2 channel_textureSize(Channel channel, int level) { return size; }
vec4 channel_texelFetch(Channel channel, ivec2 pixel, int level) { return channel_at(pixel); }
vec4 channel_texelFetchOffset(Channel channel, ivec2 pixel, int level, ivec2 by) { return channel_at(pixel + by); }
vec4 channel_texture(Channel channel, vec2 uv) { return channel_between(uv, ivec2(0)); }
vec4 channel_texture(Channel channel, vec2 uv, float bias) { return channel_between(uv, ivec2(0)); }
vec4 channel_textureLod(Channel channel, vec2 uv, float level) { return channel_between(uv, ivec2(0)); }
vec4 channel_textureOffset(Channel channel, vec2 uv, ivec2 by) { return channel_between(uv, by); }
vec4 channel_textureLodOffset(Channel channel, vec2 uv, float level, ivec2 by) { return channel_between(uv, by); }
