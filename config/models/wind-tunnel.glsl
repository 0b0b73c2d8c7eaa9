/* ferment
title: Wind tunnel
about: >
  Air flows past a wing that is tilted too far, and eddies peel off its back. Draw walls of your own. This is the
  lattice Boltzmann method: each cell holds how much air moves each of nine ways, and those amounts stream and collide.
size: 168x100
size_on_card: 480x288
topology: plane
speed: 360
smooth: true
fields:
  flow: {type: vec2, range: [0, 0.25], palette: magma, help: In cells a step.}
  ground: {states: {air: "#0d1117", wall: ["#8d99ae", "#39424f"]}}
  smoke: {type: float}
  curl: {type: float, range: [-0.03, 0.03]}
  f: {type: float, length: 9, range: [-0.06, 0.06], help: "The air that moves each way, less that of still air."}
parameters:
  wind: {default: 0.11, range: [0, 0.14], help: In cells a step. Sound travels at 0.58.}
  viscosity: {default: 0.004, range: [0.001, 0.5]}
  view: {choices: [curl, speed, smoke]}
  tilt: {default: 25, range: [-90, 90], start: true, help: The wing's angle in degrees.}
brushes: [wall, rub_out]
*/

// Ways i and 8 - i are opposite.
ivec2 way(int i) { return ivec2(i % 3 - 1, i / 3 - 1); }

float share(int i) { return i == 4 ? 4.0 / 9.0 : i % 2 == 1 ? 1.0 / 9.0 : 1.0 / 36.0; }

// How much moves way i in air whose density is 1 + `excess`, given its flow and the xx, yy and xy of its momentum flux.
float moving(int i, float excess, vec2 flow, vec3 flux) {
    vec2 c = vec2(way(i)), squares = c * c - 1.0 / 3.0;
    vec2 skew = flow.yx * flux.xy + 2.0 * flow * (flux.z - flow.x * flow.y);  // without it, fast air grows ripples
    float second = dot(vec3(squares, 2.0 * c.x * c.y), flux), third = dot(squares * c.yx, skew);
    return share(i) * (excess + 3.0 * dot(c, flow) + 4.5 * second + 13.5 * third);
}

float in_wind(int i) { return moving(i, 0.0, vec2(wind, 0.0), vec3(wind * wind, 0.0, 0.0)); }
float smoke_lines() { return smoothstep(0.0, 0.9, cos(radians(360.0) * 9.0 * float(place.y) / float(size.y))); }

void start(inout Cell me) {
    float angle = radians(tilt);
    vec2 p = (vec2(place) - vec2(0.25, 0.5) * vec2(size)) / (0.36 * float(size.y));
    p = mat2(cos(angle), -sin(angle), sin(angle), cos(angle)) * p + vec2(0.4, 0.0);  // x runs from nose to tail
    float thickness = 0.24 * sqrt(max(p.x, 0.0)) * (1.0 - p.x) + 0.012;
    if (p.x > 0.0 && p.x < 1.0 && abs(p.y + 0.2 * p.x * (1.0 - p.x)) < thickness) me.ground = WALL;
    me.flow = vec2(wind, 0.0);
    me.smoke = smoke_lines();
    for (int i = 0; i < 9; i++) me.f[i] = in_wind(i);
}

void update(inout Cell me) {
    me.smoke = place.x == 0 ? smoke_lines() : interpolate(smoke, -me.flow);
    me.curl = (at(1, 0).flow.y - at(-1, 0).flow.y - at(0, 1).flow.x + at(0, -1).flow.x) / 2.0;
    if (!inside(-1, -1) || !inside(1, 1)) me.curl = 0.0;

    // Stream: each amount comes from the cell behind it. A wall sends back what went in. Beyond the edges is the wind.
    float excess;
    vec2 flow;
    vec3 flux;
    for (int i = 0; i < 9; i++) {
        Cell behind = at(-way(i));
        float arrived = !inside(-way(i)) ? in_wind(i) : behind.ground == WALL ? me.f[8 - i] : behind.f[i];
        excess += arrived;
        flow += arrived * vec2(way(i));
        flux += arrived * vec3(way(i).xyx * way(i).xyy);
    }

    // Collide: the stress relaxes. Where it is too fine for the grid, Smagorinsky's extra viscosity keeps it in bounds.
    vec3 stress = flux - flow.xyx * flow.xyy;
    stress.xy -= (stress.x + stress.y) / 2.0;  // only shear lasts, so sound soon dies away
    float time = 0.5 + 3.0 * viscosity;
    time = (time + sqrt(time * time + 0.5 * length(stress.xyzz))) / 2.0;
    float is_air = float(me.ground == AIR);
    me.flow = is_air * flow / max(length(flow) / 0.35, 1.0);  // the method fails near the speed of sound
    flux = me.flow.xyx * me.flow.xyy + (1.0 - 1.0 / time) * stress;
    for (int i = 0; i < 9; i++) me.f[i] = is_air * moving(i, excess, me.flow, flux);
}

void wall(inout Cell me, Stroke stroke) { if (stroke.weight > 0.75) me.ground = WALL; }
void rub_out(inout Cell me, Stroke stroke) { me.ground = AIR; }

vec3 colour(Cell me) {
    if (me.ground == WALL) return colour_of(ground, WALL);
    if (view == SPEED) return colour_of(flow, me.flow);
    vec3 air = view == CURL ? colour_of(curl, me.curl * sqrt(float(size.y) / 100.0) * 0.9) : background;
    return mix(air, 1.0 - background, me.smoke * (view == CURL ? 0.22 : 0.9));
}
