/* ferment
title: Ripple tank
about: >
  Waves pass through two slits, and cancel where a crest from one meets a trough from the other. Drag a finger through
  the water, or draw walls and sources of your own.
size: 288x200
size_on_card: 640x448
topology: plane
speed: 120
smooth: true
fields:
  level: {type: float, range: [-1, 1], help: The height of the water.}
  rise: {type: float, range: [-0.3, 0.3], help: How far that has risen in the last step.}
  ground: {states: {water: "#0b4f7a", wall: "#d9c9a8", source: "#ff7b54"}}
parameters:
  wave_speed: {default: 0.5, range: [0.05, 0.7], help: In cells a step.}
  wavelength: {default: 14, range: [6, 60], help: "Of the sources' waves, in cells."}
  damping: {default: 0.0005, range: [0, 0.02], help: The share of the motion that is lost in a step.}
  tint: {type: colour, default: "#0a4a73", help: Of the water.}
brushes: [finger, wall, source, clear]
*/

float phase() { return radians(360.0) * fract(float(generation % 1000000) * wave_speed / wavelength); }

// A row of sources, whose waves have just reached a wall with two slits.
void start(inout Cell me) {
    int barrier = size.x / 4, past_source = place.x - size.x / 12;
    float from_slit = abs(abs(float(place.y) - 0.5 * float(size.y)) - 1.6 * wavelength);
    if (abs(place.x - barrier) <= 1 && from_slit > 0.3 * wavelength) me.ground = WALL;
    if (past_source == 0) me.ground = SOURCE;
    float behind = radians(360.0) * float(abs(past_source)) / wavelength;
    if (place.x < barrier - 1) {
        me.level = 0.5 * sin(-behind);
        me.rise = me.level - 0.5 * sin(-behind - radians(360.0) * wave_speed / wavelength);
    }
}

// The slope toward a neighbour. There is none into a wall, which therefore reflects.
float slope(Cell me, int dx, int dy) {
    Cell other = at(dx, dy);
    return inside(dx, dy) && other.ground != WALL ? other.level - me.level : 0.0;
}

void update(inout Cell me) {
    float bend = slope(me, -1, 0) + slope(me, 1, 0) + slope(me, 0, -1) + slope(me, 0, 1);
    // A beach along the edges swallows the waves.
    ivec2 from_edge = min(place, size - 1 - place);
    float beach = max(1.0 - float(min(from_edge.x, from_edge.y)) / 16.0, 0.0);
    me.rise = (me.rise + wave_speed * wave_speed * bend) * (1.0 - damping - 0.3 * beach * beach);
    if (me.ground == SOURCE) me.rise += radians(360.0) * wave_speed * wave_speed / wavelength * cos(phase());
    me.level = (me.level + me.rise) * (1.0 - 0.02 * beach * beach);
    if (me.ground == WALL) me.level = me.rise = 0.0;
}

// A dent with a raised rim, so that it takes no water away.
void finger(inout Cell me, Stroke stroke) { me.level += stroke.weight * (1.24 - 2.0 * stroke.weight) * 1.5; }
void wall(inout Cell me, Stroke stroke) { if (stroke.weight > 0.9) me.ground = WALL; }
void source(inout Cell me, Stroke stroke) { if (stroke.weight > 0.97) me.ground = SOURCE; }
void clear(inout Cell me, Stroke stroke) { me.ground = WATER; }

// Lit from the upper left, with a glint on the steepest slopes.
vec3 colour(Cell me) {
    if (me.ground != WATER) return colour_of(ground, me.ground);
    vec2 uphill = vec2(slope(me, 1, 0) - slope(me, -1, 0), slope(me, 0, 1) - slope(me, 0, -1));
    float light = dot(uphill, vec2(0.85, 0.5)) * wavelength / 2.2;
    light /= sqrt(1.0 + light * light);
    return tint * (1.0 + 0.85 * light) + vec3(0.42, 0.5, 0.42) * pow(max(light, 0.0), 2.5);
}
