/* ferment
title: Forest fire
about: Trees grow, lightning strikes, and fire spreads to neighbours.
size: 320x288
size_on_card: 1280x720
fields:
  kind: {states: {empty: "#0d1117", tree: "#2a8f44", burning: "#ffb347"}}
parameters:
  growth: {default: 0.01, range: [0, 0.1], help: The chance that an empty place grows a tree.}
  lightning: {default: 5e-6, range: [0, 0.001], help: The chance that a tree catches fire by itself.}
*/

// Thick enough to carry a flame, with a few fires already lit.
void start(inout Cell me) {
    if (random(0) < 0.55) me.kind = random(1) < 0.0001 ? BURNING : TREE;
}

void update(inout Cell me) {
    float luck = random(0);
    bool catches = count(kind, BURNING) > 0 || luck < lightning;
    if (me.kind == BURNING) me.kind = EMPTY;
    else if (me.kind == EMPTY && luck < growth) me.kind = TREE;
    else if (me.kind == TREE && catches) me.kind = BURNING;
}
