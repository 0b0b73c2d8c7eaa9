/* ferment
title: Segregation
about: >
  In Schelling's model, people move house when too few of their neighbours are like them. Nobody asks to live apart,
  and yet the town divides.
size: 112x96
size_on_card: 400x300
speed: 12
fields:
  kind: {states: {vacant: "#0d1117", teal: "#2fbfa9", amber: "#f2a33c"}}
  wish: {type: int, scratch: true, help: The claim on a house to move to.}
parameters:
  wanted: {default: 0.5, range: [0, 1], help: The least share of like neighbours that makes a person happy.}
  reach: {type: int, default: 3, range: [1, 10], help: How far a person moves at most.}
  density: {default: 0.85, range: [0, 1], start: true, help: The share of houses that are lived in.}
phases: [look_around, move]
counts: [unhappy]
*/

void start(inout Cell me) {
    if (random(0) < density) me.kind = random(1) < 0.5 ? TEAL : AMBER;
}

int unhappy(Cell me) {
    int teal = count(kind, TEAL);
    int amber = count(kind, AMBER);
    int alike = me.kind == TEAL ? teal : amber;
    return int(me.kind != VACANT && float(alike) < wanted * float(teal + amber));
}

int any_offset(int n) { return int(random(n) * float(2 * reach + 1)) - reach; }

// The unhappy try one house nearby.
void look_around(inout Cell me) {
    int dx = any_offset(0);
    int dy = any_offset(1);
    if (unhappy(me) == 1 && at(dx, dy).kind == VACANT) me.wish = claim(dx, dy, 2);
}

// Each house goes to one of those who claimed it.
void move(inout Cell me) {
    ivec2 other = partner(wish, reach);
    me = at(other.x, other.y);
}
