/* ferment
version: 1
title: Sample
about: Every key and helper of version 1.
size: 38x22
size_multiple: 2
topology: plane
speed: 10
fields:
  kind: {states: {none: null, one: red, two: ["#00ff00", "#008000"]}}
  far: {type: int, default: 7}
  near: {type: int}
  luck: {type: int}
  tally: {type: int}
  wish: {type: int, scratch: true}
  moved: {type: int, scratch: true, default: -1}
parameters:
  reach: {type: int, default: 2, range: [1, 3], help: How far.}
  unused: {type: bool, default: yes, start: true}
  plain: 5e-6
phases: [look, move]
counts: [movers, huge]
*/
int bits(float drawn) { return int(drawn * 16777216.0); }
void start(inout Cell me) { me.kind = int(random(0) * 3.0); me.luck = bits(random_shared(1)) + generation; }
void look(inout Cell me) {
    int dx = int(random(1) * 7.0) - 3, dy = int(random(2) * 7.0) - 3;
    me.far = at(size.x - 1, 1 - size.y).kind + 3 * at(dx, dy).moved + 9 * int(inside(dx, dy)) + 20 * place.y;
    me.near = count(kind, NONE) + 10 * count_within(kind, TWO, reach) + 1000 * generation;
    me.luck = bits(random(-5)) + bits(random_shared(9)) + bits(random_at(dx, dy, 3));
    me.tally = int(total(movers)) + int(total(huge) / 1024.0);
    if (me.kind != NONE) me.wish = claim(dx, dy, 4);
}
void move(inout Cell me) {
    ivec2 other = partner(wish, reach);
    me.kind = at(other.x, other.y).kind;
    me.moved = int(other != ivec2(0));
}
int movers(Cell me) { return me.moved; }
int huge(Cell me) { return me.kind == ONE ? 2147483647 : -2147483647 + count(kind, ONE) * me.kind; }
vec3 colour(Cell me) { return background + vec3(me.kind); }
