/* ferment
title: Ising
about: >
  A magnet, whose spins like to match their neighbours while heat shakes them. Below the critical temperature, 2.269,
  domains grow until one side wins. Above it there is no order, and at it there are islands of every size.
size: 320x288
size_on_card: 1280x720
size_multiple: 2   # so that the checkerboard fits round the torus
fields:
  spin: {states: {down: ["#1c3a6b", "#35609f"], up: ["#f5b95f", "#fbe3b4"]}}
parameters:
  temperature: {default: 1.9, range: [0.5, 4], help: In units of the coupling between neighbours.}
  magnet: {default: 0, range: [-0.5, 0.5], help: An outside field that pulls all spins up or down.}
  density: {default: 0.5, range: [0, 1], start: true, help: The share of spins that start up.}
phases: [black_squares, white_squares]
counts: [magnetisation]
*/

void start(inout Cell me) { me.spin = random(0) < density ? UP : DOWN; }

int magnetisation(Cell me) { return me.spin == UP ? 1 : -1; }

int pull(int dx, int dy) { return inside(dx, dy) ? magnetisation(at(dx, dy)) : 0; }

// A heat bath. Neighbours must not change at once, so each phase takes one colour of a checkerboard.
void settle(inout Cell me, int parity) {
    float field = float(pull(-1, 0) + pull(1, 0) + pull(0, -1) + pull(0, 1)) + magnet;
    float chance_of_up = 1.0 / (1.0 + exp(-2.0 * field / temperature));
    if (((place.x + place.y) & 1) == parity) me.spin = random(0) < chance_of_up ? UP : DOWN;
}

void black_squares(inout Cell me) { settle(me, 0); }
void white_squares(inout Cell me) { settle(me, 1); }
