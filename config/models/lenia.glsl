/* ferment
title: Lenia
about: >
  Life made continuous, by Bert Chan. A cell grows when a wide ring around it is neither too empty nor too full. These
  gliders are called Orbium. Paint in their way, or widen the tolerance, and see what grows.
size: 108x92
size_on_card: 460x368
smooth: true
fields:
  life: {type: float, range: [0, 1]}
parameters:
  ideal: {default: 0.150, range: [0, 1], help: The fullness of the ring at which a cell grows fastest.}
  tolerance: {default: 0.0150, range: [0.0001, 0.5], help: How far from that it still grows.}
  pace: {default: 0.1, range: [0.0001, 1], help: The length of a step.}
  growth: {choices: [polynomial, gaussian, step], default: gaussian, help: How growth falls off around the ideal.}
  radius: {type: int, default: 13, range: [2, 64], help: How far a cell looks.}
  core: {choices: [polynomial, exponential, step, staircase], help: The shape of a ring's cross-section.}
  rings: {type: int, default: 1, range: [1, 6], help: "How many there are. Each has its peak, from the inside out."}
  peak1: {default: 1, range: [0, 1]}
  peak2: {default: 1, range: [0, 1]}
  peak3: {default: 1, range: [0, 1]}
  peak4: {default: 1, range: [0, 1]}
  peak5: {default: 1, range: [0, 1]}
  peak6: {default: 1, range: [0, 1]}
kernels:
  shell: {radius: radius}
*/

float bell(float x) { return exp(-x * x); }
float fourth_power(float x) { return x * x * x * x; }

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

// The weight of the cell at an offset. It is asked only when a parameter changes.
float shell(vec2 offset) {
    if (dot(offset, offset) >= float(radius * radius)) return 0.0;
    float from_middle = length(offset) * float(rings) / float(radius);
    float r = fract(from_middle);
    float across = fourth_power(4.0 * r * (1.0 - r));
    if (core == EXPONENTIAL) across = exp(4.0 - 1.0 / max(r * (1.0 - r), 0.01));
    if (core >= STEP) across = r > 0.75 ? 0.0 : r >= 0.25 ? 1.0 : core == STAIRCASE ? 0.5 : 0.0;
    return across * float[6](peak1, peak2, peak3, peak4, peak5, peak6)[int(from_middle)];
}

void update(inout Cell me) {
    float off = (convolve(life, shell) - ideal) / tolerance;
    float thriving = bell(off / sqrt(2.0));
    if (growth == POLYNOMIAL) thriving = fourth_power(max(1.0 - off * off / 9.0, 0.0));
    if (growth == STEP) thriving = float(abs(off) <= 1.0);
    me.life = clamp(me.life + pace * (2.0 * thriving - 1.0), 0.0, 1.0);
}
