/* ferment
title: Gray–Scott
about: >
  Two chemicals react and spread, and grow like coral. Food is fed in everywhere, and a catalyst turns it into more
  catalyst. Try feed 0.037 with kill 0.065 for spots that divide, or 0.014 with 0.047 for waves.
size: 176x144
size_on_card: 880x572
smooth: true
speed: 400
fields:
  catalyst: {type: float, range: [0, 0.5]}
  food: {type: float, range: [0, 1], default: 1}
parameters:
  feed: {default: 0.0545, range: [0.01, 0.1], help: How fast food is topped up.}
  kill: {default: 0.0620, range: [0.04, 0.07], help: How fast the catalyst decays.}
*/

// A drop of catalyst in some of the squares of a lattice.
void start(inout Cell me) {
    ivec2 square = place / 22;
    int n = 3 * (square.x + 4096 * square.y);
    vec2 centre = 22.0 * vec2(square) + 6.0 + 10.0 * vec2(random_shared(n), random_shared(n + 1));
    ivec2 offset = place - ivec2(centre);
    if (random_shared(n + 2) < 0.45 && offset.x * offset.x + offset.y * offset.y < 18) me.catalyst = 0.5;
}

vec2 both(int dx, int dy) {
    Cell other = at(dx, dy);
    return vec2(other.catalyst, other.food);
}

void update(inout Cell me) {
    vec2 sides = both(-1, 0) + both(1, 0) + both(0, -1) + both(0, 1);
    vec2 corners = both(-1, -1) + both(1, -1) + both(-1, 1) + both(1, 1);
    vec2 inflow = 0.2 * sides + 0.05 * corners - vec2(me.catalyst, me.food);
    float reaction = me.food * me.catalyst * me.catalyst;
    me.catalyst += 0.5 * inflow.x + reaction - (feed + kill) * me.catalyst;
    me.food += inflow.y - reaction + feed * (1.0 - me.food);
}

vec3 colour(Cell me) {
    vec3 ink = mix(background, vec3(0.05, 0.35, 0.55), smoothstep(0.0, 0.14, me.catalyst));
    ink = mix(ink, vec3(0.98, 0.45, 0.38), smoothstep(0.13, 0.26, me.catalyst));
    return mix(ink, vec3(1.0, 0.88, 0.62), smoothstep(0.25, 0.42, me.catalyst));
}
