/* ferment
title: Slime mould
about: >
  Each agent leaves a trail, and turns toward the strongest trail ahead of it. That alone weaves a network of veins,
  which keeps tightening. This is Jeff Jones's model of Physarum. Drag to leave food for it to find.
size: 256x192
size_on_card: 768x576
speed: 60
smooth: true
fields:
  trail: {type: float, range: [0, 6], palette: inferno}
  agent: {states: [none, present]}
  heading: {type: float, range: [0, 1], palette: twilight, help: "In turns, clockwise from the right."}
  wish: {type: int, scratch: true, help: The claim on the place ahead.}
parameters:
  sight: {default: 12, range: [1, 30], help: How far ahead an agent smells.}
  spread: {default: 35, range: [5, 90], help: The degrees between its three sensors.}
  turn: {default: 25, range: [5, 90], help: The degrees by which it turns.}
  decay: {default: 0.06, range: [0.01, 0.5], help: The share of the trail that goes in a step.}
  density: {default: 0.1, range: [0, 1], start: true, help: The share of places that have an agent.}
phases: [steer, move]
brushes: [food]
*/

vec2 toward(float turns) { return vec2(cos(radians(360.0) * turns), sin(radians(360.0) * turns)); }
float smell(float turns) { return interpolate(trail, sight * toward(turns)); }

void start(inout Cell me) {
    if (random(0) < density) me.agent = PRESENT;
    me.heading = float(me.agent) * random(1);
    me.trail = 3.0 * float(me.agent);
}

void steer(inout Cell me) {
    float sides = at(-1, 0).trail + at(1, 0).trail + at(0, -1).trail + at(0, 1).trail;
    me.trail = (1.0 - decay) * mix(me.trail, sides / 4.0, 0.8);
    if (me.agent == NONE) return;

    float left = smell(me.heading - spread / 360.0), right = smell(me.heading + spread / 360.0);
    if (smell(me.heading) < max(left, right)) me.heading += sign(right - left) * turn / 360.0;
    // It steps from cell to cell, so chance rounds its heading in a way that is right on average.
    ivec2 move = ivec2(floor(toward(me.heading) + vec2(random(0), random(1))));
    if (at(move).agent == NONE) me.wish = claim(move.x, move.y, 2);
    else if (move != ivec2(0)) me.heading = random(3);  // it has bumped into another
    me.heading = fract(me.heading);
}

// Each place goes to one of those who claimed it. The trail stays where it is, and grows where an agent arrives.
void move(inout Cell me) {
    ivec2 offset = partner(wish, 1);
    Cell other = at(offset);
    if (offset != ivec2(0)) me.trail += 1.6 * float(other.agent);
    me.agent = other.agent;
    me.heading = other.heading;
}

void food(inout Cell me, Stroke stroke) { me.trail = max(me.trail, 60.0 * stroke.weight); }
