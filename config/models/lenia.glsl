/* ferment
title: Lenia
about: >
  Life made continuous, by Bert Chan. A cell grows when a wide ring around it is neither too empty nor too full. These
  gliders are called Orbium. Paint in their way, or widen the tolerance, and see what grows.
size: 108x92
fields:
  life: {type: float, range: [0, 1]}
parameters:
  ideal: {default: 0.150, range: [0.05, 0.4], help: The fullness of the ring at which a cell grows fastest.}
  tolerance: {default: 0.0150, range: [0.005, 0.06], help: How far from that it still grows.}
  pace: {default: 0.1, range: [0.02, 0.5], help: The length of a step.}
*/

const int RADIUS = 13;

float bell(float x) { return exp(-x * x); }

// A school of them, all heading one way. Each starts as a core inside a lopsided ring.
void start(inout Cell me) {
    vec2 room = vec2(size) / vec2(max(size / 46, 1));
    vec2 stagger = vec2(0.0, 0.5 * mod(floor(float(place.x) / room.x), 2.0));
    vec2 offset = round((fract(vec2(place) / room + stagger) - 0.5) * room);
    float heading = 0.6 + radians(90.0) * floor(4.0 * random_shared(0));
    vec2 p = mat2(cos(heading), -sin(heading), sin(heading), cos(heading)) * offset;
    float ring = max(0.19 - 0.017 * p.x, 0.0) * bell((length(p) - 7.81) / 1.68);
    me.life = min(ring + 1.48 * bell((p.x - 0.36) / 4.17) * bell(p.y / 3.21), 1.0);
}

void update(inout Cell me) {
    // One quarter of the kernel, turned four ways.
    float sum = 0.0;
    float weights = 0.0;
    for (int dy = 0; dy < RADIUS; dy++) {
        for (int dx = 1; dx * dx + dy * dy < RADIUS * RADIUS; dx++) {
            float r = length(vec2(dx, dy)) / float(RADIUS);
            float weight = 4.0 * r * (1.0 - r);
            weight *= weight * weight * weight;
            sum += weight * (at(dx, dy).life + at(-dy, dx).life + at(-dx, -dy).life + at(dy, -dx).life);
            weights += 4.0 * weight;
        }
    }
    float growth = 2.0 * bell((sum / weights - ideal) / tolerance / sqrt(2.0)) - 1.0;
    me.life = clamp(me.life + pace * growth, 0.0, 1.0);
}
