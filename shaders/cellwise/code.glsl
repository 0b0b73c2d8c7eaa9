// An example. A model's own code, as src/ferment/models/cellwise/code/model_code.py rewrites it, is included in its place.

void start(inout Cell me) { me.state = random(0) < density ? ALIVE : DEAD; }

void update(inout Cell me) {
    int neighbours = count_by_state(ALIVE);
    me.state = neighbours == 3 || (neighbours == 2 && me.state == ALIVE) ? ALIVE : DEAD;
}

int living(Cell me) { return me.state; }

void stir(inout Cell me, Stroke stroke) { me.state = ALIVE; }

vec3 colour(Cell me) { return vec3(me.state); }

void zero_globals() {}
