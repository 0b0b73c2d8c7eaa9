/* ferment
title: Falling sand
about: Sand pours and heaps up, water finds its level, and stone stays put. Paint with each. None is ever lost.
size: 144x120
size_on_card: 432x360
topology: plane
speed: 60
fields:
  kind: {states: {air: "#0d1117", sand: "#e8b863", water: "#3d8bff", stone: "#6e7b8f"}}
  shade: {type: float, range: [0, 1], default: 0.5, help: It travels with its grain.}
  wish: {type: int, scratch: true, help: The claim on a place to move to.}
phases: [plan, move]
*/

// Two funnels, one of striped sand and one of water, above some ledges.
void start(inout Cell me) {
    bool on_left = place.x < size.x / 2;
    int off_centre = abs(place.x - (on_left ? size.x / 4 : size.x * 3 / 4));
    int above_wall = size.y * 2 / 5 - off_centre - place.y;
    bool in_funnel = off_centre < size.x / 4 - 4;
    if (in_funnel && above_wall > 1 && place.y > size.y / 10) me.kind = on_left ? SAND : WATER;
    if (in_funnel && abs(above_wall) <= 1 && off_centre > 4) me.kind = STONE;
    if (off_centre == size.x / 4 - 4 && above_wall >= 0 && place.y > size.y / 16) me.kind = STONE;
    if (abs(place.y - size.y * 3 / 5 - off_centre / 3) < 2 && off_centre < size.x / 14) me.kind = STONE;
    me.shade = 0.4 + 0.35 * sin(float(place.y) / 2.5) + 0.25 * random(0);
}

bool gives_way(Cell me, int dx, int dy) {
    int there = at(dx, dy).kind;
    return inside(dx, dy) && (there == AIR || (there == WATER && me.kind == SAND));
}

// Straight down, or else down a slope. Water may also flow sideways.
void plan(inout Cell me) {
    if (me.kind == AIR || me.kind == STONE) return;
    int side = random(0) < 0.5 ? -1 : 1;
    if (gives_way(me, 0, 1)) me.wish = claim(0, 1, 1);
    else if (gives_way(me, side, 1)) me.wish = claim(side, 1, 1);
    else if (me.kind == WATER) {
        for (int dx = side; abs(dx) <= 3 && gives_way(me, dx, 0); dx += side) me.wish = claim(dx, 0, 1);
    }
}

// The two ends of each claim that has won change places.
void move(inout Cell me) {
    ivec2 other = partner(wish, 3);
    me = at(other.x, other.y);
}

vec3 colour(Cell me) {
    if (me.kind == SAND) return mix(vec3(0.76, 0.42, 0.2), vec3(1.0, 0.86, 0.52), me.shade);
    if (me.kind == WATER) return mix(vec3(0.16, 0.45, 0.95), vec3(0.3, 0.62, 1.0), me.shade);
    return me.kind == STONE ? vec3(0.43, 0.48, 0.56) : background;
}
