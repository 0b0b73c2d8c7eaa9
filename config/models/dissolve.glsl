/* ferment
title: Dissolving picture
about: >
  A Gray–Scott reaction eats into a photograph. It grows stripes where that is bright and spots where it is dark, so the
  picture lives on in the pattern. Drop one of your own on the window, or drag to start the reaction elsewhere.
size: 270x180
size_on_card: 720x480
speed: 300
smooth: true
fields:
  catalyst: {type: float, range: [0, 0.5]}
  food: {type: float, range: [0, 1], default: 1}
  dissolved: {type: float, help: How far the picture has given way to the pattern.}
inputs:
  photo: cat.jpg  # by Stefan van der Walt, who has placed it in the public domain (CC0)
parameters:
  feed: {default: 0.038, range: [0.02, 0.06], help: How fast food is topped up.}
  contrast: {default: 0.009, range: [0, 0.02], help: How much more slowly the catalyst decays in the light.}
brushes: [catalyse]
*/

// The picture covers the grid and keeps its shape, so two of its sides may be cut off.
vec3 picture() {
    vec2 cover = vec2(size) / vec2(size_of(photo));
    vec2 uv = ((vec2(place) + 0.5) / vec2(size) - 0.5) * cover / max(cover.x, cover.y) + 0.5;
    return photo(uv).rgb;
}

float brightness(vec3 ink) { return smoothstep(0.1, 0.7, dot(ink, vec3(0.3, 0.6, 0.1))); }

// Drops of catalyst, more of them in the light.
void start(inout Cell me) {
    ivec2 square = place / 4;
    if (random_shared(square.x + 4096 * square.y) < 0.03 * brightness(picture())) me.catalyst = 0.5;
}

vec2 both(int dx, int dy) { return vec2(at(dx, dy).catalyst, at(dx, dy).food); }

void update(inout Cell me) {
    vec2 sides = both(-1, 0) + both(1, 0) + both(0, -1) + both(0, 1);
    vec2 corners = both(-1, -1) + both(1, -1) + both(-1, 1) + both(1, 1);
    vec2 inflow = 0.2 * sides + 0.05 * corners - vec2(me.catalyst, me.food);
    float reaction = me.food * me.catalyst * me.catalyst;
    float kill = 0.0665 - contrast * brightness(picture());
    me.catalyst += 0.2 * inflow.x + reaction - (feed + kill) * me.catalyst;
    me.food += 0.4 * inflow.y - reaction + feed * (1.0 - me.food);
    me.dissolved = min(me.dissolved + 0.02 * (1.0 - me.food), 1.0);
}

void catalyse(inout Cell me, Stroke stroke) {
    if (random(0) < stroke.weight) me.catalyst = 0.5;
}

vec3 colour(Cell me) {
    vec3 ink = picture();
    vec3 pattern = mix(0.12 * ink, 1.25 * ink + 0.1, smoothstep(0.08, 0.28, me.catalyst));
    return mix(ink, pattern, me.dissolved);
}
