// An example, like cell.glsl: the helpers for each field, then the parameters, the states and the counts.

int has_state(int dx, int dy, int wanted) { return int(inside(dx, dy) && at(dx, dy).state == wanted); }
int count_by_state(int wanted) { return AROUND(has_state, wanted); }
int count_by_state(int wanted, int radius) {
    int found = 0;
    SQUARE(dx, dy, radius) found += dx == 0 && dy == 0 ? 0 : has_state(dx, dy, wanted);
    return found;
}
vec4 first_as_vec4(Cell me) { return vec4(me.state, 0.0, 0.0, 1.0); }
const int word_of_state = 0;
uniform float density;
const int DEAD = 0;
const int ALIVE = 1;
const int total_at_living = 1;
