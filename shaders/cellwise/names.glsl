// An example, like cell.glsl: a counter for each field, then the parameters and the states.

int count_by_state(int wanted, int radius) {
    int found = 0;
    for (int dy = -radius; dy <= radius; dy++) {
        for (int dx = -radius; dx <= radius; dx++) found += int(inside(dx, dy) && at(dx, dy).state == wanted);
    }
    return found - int(at(0, 0).state == wanted);
}
uniform float parameter_density;
#define density parameter_density
#define DEAD 0
#define ALIVE 1
