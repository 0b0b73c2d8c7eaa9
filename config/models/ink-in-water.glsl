/* ferment
title: Ink in water
about: >
  Three jets push ink into water, which cannot be squeezed, and so has to curl. Drag to stir. This is Jos Stam's stable
  fluid: each step carries everything along the flow, and then finds the pressure that leaves no cell overfull.
size: 176x128
size_on_card: 528x384
speed: 60
smooth: true
fields:
  ink: {type: vec3, range: [0, 2], help: "Red, green and blue."}
  flow: {type: vec2, range: [0, 4], palette: magma, help: "Cells a step, through the right side and the bottom."}
  curl: {type: float, range: [-0.4, 0.4]}
  pressure: {type: float, range: [-2, 2]}
  outflow: {type: float, range: [-0.1, 0.1], scratch: true, help: The divergence before the projection.}
parameters:
  jets: {default: 1, range: [0, 3], help: How hard they push.}
  swirl: {default: 0.12, range: [0, 0.5], help: Gives back to small eddies what the grid smooths away.}
  fading: {default: 0.009, range: [0, 0.05], help: The share of the ink that goes in a step.}
  sweeps: {type: int, default: 16, range: [0, 200], help: More of them find the pressure more exactly.}
phases: [carry, measure, {relax: sweeps}, project]
counts: [energy]
brushes: [stir]
*/

const vec3 INKS[3] = vec3[3](vec3(1.0, 0.16, 0.36), vec3(0.05, 0.62, 1.0), vec3(1.0, 0.66, 0.08));

vec2 toward(float angle) { return vec2(cos(angle), sin(angle)); }

// Jet n circles the middle and sways as it points inward. `width` is a share of the grid's height.
void squirt(inout Cell me, int n, float width, float strength) {
    float time = 0.01 * float(generation % 62832);
    float angle = radians(120.0) * float(n) + 0.3 * time;
    vec2 offset = (vec2(place) - 0.5 * vec2(size)) / float(size.y) - 0.36 * toward(angle);
    float share = strength * exp(-dot(offset, offset) / (width * width));
    vec2 push = -toward(angle + 0.25 + 0.6 * sin(2.0 * time + 2.0 * float(n))) * jets * sqrt(float(size.y) / 14.0);
    me.flow = mix(me.flow, push, share);
    me.ink = mix(me.ink, 1.6 * INKS[n], share);
}

void squirt_all(inout Cell me, float width, float strength) {
    squirt(me, 0, width, strength);
    squirt(me, 1, width, strength);
    squirt(me, 2, width, strength);
}

void start(inout Cell me) {
    me.flow = 0.2 * (vec2(random(0), random(1)) - 0.5);
    squirt_all(me, 0.09, 1.0);
}

// What arrives here was one step upstream.
void carry(inout Cell me) {
    me.ink = (1.0 - fading) * interpolate(ink, -me.flow);
    me.flow = 0.998 * interpolate(flow, -me.flow);
    vec2 to_eddy = vec2(abs(at(1, 0).curl) - abs(at(-1, 0).curl), abs(at(0, 1).curl) - abs(at(0, -1).curl));
    me.flow += swirl * me.curl * vec2(to_eddy.y, -to_eddy.x) / (length(to_eddy) + 1e-3);
    squirt_all(me, 0.028, min(0.5 * jets, 0.5));
}

void measure(inout Cell me) {
    me.outflow = me.flow.x - at(-1, 0).flow.x + me.flow.y - at(0, -1).flow.y;
    me.curl = (at(1, 0).flow.y - at(-1, 0).flow.y - at(0, 1).flow.x + at(0, -1).flow.x) / 2.0;
    me.pressure *= 0.9;  // the last step's is a good first guess
}

// One damped Jacobi sweep toward the pressure whose slopes cancel the outflow.
void relax(inout Cell me) {
    float around = at(-1, 0).pressure + at(1, 0).pressure + at(0, -1).pressure + at(0, 1).pressure;
    me.pressure = mix(me.pressure, (around - me.outflow) / 4.0, 0.9);
}

void project(inout Cell me) { me.flow -= vec2(at(1, 0).pressure, at(0, 1).pressure) - me.pressure; }

float energy(Cell me) { return dot(me.flow, me.flow) / 2.0; }

// The water takes the pointer's speed, and some ink in a colour that changes with time.
void stir(inout Cell me, Stroke stroke) {
    me.flow = mix(me.flow, stroke.motion / (1.0 + length(stroke.motion) / 8.0), stroke.weight);
    vec3 tint = 0.55 + 0.45 * cos(0.02 * float(generation % 31416) + vec3(0.0, 2.1, 4.2));
    me.ink = mix(me.ink, 1.6 * tint, stroke.weight * stroke.weight);
}

vec3 colour(Cell me) {
    float amount = max(max(me.ink.r, me.ink.g), max(me.ink.b, 1e-6));
    return mix(background, me.ink / amount, 1.0 - exp(-2.2 * amount));
}
