// The body of a pass that writes one word for each place, for a later pass to act on.
#include "revolution/lib/terms.glsl"

out uvec4 planned;

uint plan(ivec2 p);

void main() {
    load_grid();
    planned = EACH_PLACE(plan);
}
