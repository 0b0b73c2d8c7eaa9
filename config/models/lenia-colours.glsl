/* ferment
title: Lenia in three colours
about: >
  Three kinds of Lenia share one world. Each thrives on a ring of its own kind, and is crowded out by the next: red by
  green, green by blue and blue by red. So they chase each other in spirals.
size: 176x136
size_on_card: 528x408
smooth: true
fields:
  life: {type: vec3, range: [0, 1], help: How much there is of each kind.}
parameters:
  ideal: {default: 0.18, range: [0.05, 0.5], help: The fullness of the ring at which a cell grows fastest.}
  tolerance: {default: 0.03, range: [0.01, 0.15], help: How far from that it still grows.}
  rivalry: {default: 3, range: [0, 6], help: How hard each kind presses on the one before it.}
  pace: {default: 0.15, range: [0.02, 0.5], help: The length of a step.}
  radius: {type: int, default: 10, range: [4, 32], help: Of the ring.}
kernels:
  ring: {radius: radius}
  nearby: {radius: 4}
*/

vec3 bell(vec3 x) { return exp(-0.5 * x * x); }

float ring(vec2 offset) {
    float r = min(length(offset) / float(radius), 1.0);
    return pow(4.0 * r * (1.0 - r), 4.0);
}

float nearby(vec2 offset) { return exp(-dot(offset, offset) / 6.0); }

// A lopsided seed in each square of a lattice. The three kinds take turns.
void start(inout Cell me) {
    ivec2 squares = max(size / (3 * radius), 1), square = place * squares / size;
    vec2 room = vec2(size) / vec2(squares);
    int n = 2 * (square.x + 4096 * square.y);
    vec2 middle = (vec2(square) + 0.35 + 0.3 * vec2(random_shared(n), random_shared(n + 1))) * room;
    float near = max(1.0 - distance(vec2(place), middle) / float(radius), 0.0);
    me.life[(square.x + 2 * square.y) % 3] = min(2.0 * near * random(0), 1.0);
}

void update(inout Cell me) {
    vec3 around = convolve(life, ring), close = convolve(life, nearby);
    vec3 growth = 2.0 * bell((around - ideal) / tolerance) - 1.0;
    growth = min(growth, 30.0 * close) - rivalry * close.gbr;  // only what is near can spread here
    me.life = clamp(me.life + pace * growth, 0.0, 1.0);
}

vec3 colour(Cell me) {
    float amount = me.life.r + me.life.g + me.life.b;
    vec3 tint = mat3(1.0, 0.28, 0.36, 0.2, 0.9, 0.55, 0.25, 0.5, 1.0) * me.life / max(amount, 1e-6);
    tint += (0.5 - background) * 0.5 * smoothstep(0.5, 1.2, amount);  // the thickest stands out most from the ground
    return mix(background, tint, min(1.2 * sqrt(amount), 1.0));
}
