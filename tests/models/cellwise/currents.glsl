/* ferment
title: Currents
about: It uses all that a model of amounts can, and means nothing.
size: 37x23
fields:
  flow: {type: vec2, range: [0, 2], default: [0.25, -0.5]}
  dye: {type: vec3}
  heat: {type: float, range: [-1, 1]}
  past: {type: float, length: 5, default: 0.5}
  visits: {type: int, length: 3}
  ground: {states: [water, wall]}
  spread: {type: vec4, scratch: true, default: 1}
parameters:
  sweeps: {type: int, default: 3}
  reach: {type: int, default: 3, range: [0, 30]}
  lean: 0.3
  mode: {choices: [calm, stormy]}
  tint: {type: colour, default: "#ff8800"}
inputs:
  photo: data/photo.png
  table: data/table.npy
phases: [{relax: sweeps}, carry, mingle, {relax: 2}]
counts: [energy, walls, warmth]
kernels:
  lopsided: {radius: reach}
  edges: {radius: 1, normalise: false}
brushes: [stir]
*/

float lopsided(vec2 offset) { return exp(lean * offset.x - 0.1 * offset.y) * table(0, 1); }
float edges(vec2 offset) { return offset.x - 2.0 * offset.y; }

void start(inout Cell me) {
    me.flow += 6.0 * vec2(random(0), random(1)) - 3.0;
    me.dye = photo((vec2(place) + 0.5) / vec2(size) * 1.2 - 0.1).rgb * tint;
    me.heat = table(place.y - 1, place.x);
    me.ground = int(random(2) < 0.2);
}

void relax(inout Cell me) {
    me.heat = (me.heat + at(ivec2(1, -2)).heat) / 2.0;
    me.spread *= 0.5;
    me.visits[1]++;
}

void carry(inout Cell me) {
    me.dye = interpolate(dye, -me.flow);
    me.heat = interpolate(heat, vec2(0.25, -1.5)) + (mode == STORMY ? 0.1 : 0.0);
    me.past[generation % 5] = at(0, 1).past[2] / 2.0 + float(inside(ivec2(-1, 0)));
}

void mingle(inout Cell me) {
    me.flow = mix(me.flow, convolve(flow, lopsided), 0.1);
    me.spread = convolve(spread, lopsided);
    me.heat += 0.01 * convolve(heat, edges) + 0.001 * total(energy) / float(size.x * size.y);
}

float energy(Cell me) { return dot(me.flow, me.flow) / 2.0; }
int walls(Cell me) { return me.ground; }
float warmth(Cell me) { return convolve(heat, edges); }

void stir(inout Cell me, Stroke stroke) {
    me.flow += stroke.weight * stroke.motion / 10.0;
    me.visits[2] += 1 + at(1, 0).visits[1];
}
