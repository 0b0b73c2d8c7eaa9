/* ferment
fields:
  kind: {states: {bare: null, tree: ["#3fb950", "#1a7f37"], fire: ["#ff7b29", "#d1420a"]}}
  heat: {type: float, default: 0.25}
  age: {type: int, help: "Steps that a tree has stood or, below 0, that the place has had none."}
parameters:
  density: {default: 0.6, range: [0, 1], start: true}
  growth: {default: 0.01, range: [0, 1]}
  lightning: {default: 0.0002, range: [0, 1]}
phases: [burn, grow]
*/

void start(inout Cell me) { me.kind = random(0) < density ? TREE : BARE; }

void burn(inout Cell me) {
    bool catches = me.kind == TREE && (count(kind, FIRE) > 0 || random(0) < lightning);
    if (me.kind == FIRE) me.kind = BARE;
    if (catches) me.kind = FIRE;
    me.heat = 0.6 * me.heat + 0.3 * at(-1, 0).heat + float(catches);
}

void grow(inout Cell me) {
    if (me.kind == BARE && random(1) < growth) me.kind = TREE;
    me.age = me.kind == TREE ? max(me.age, 0) + 1 : min(me.age, 0) - 1;
}
