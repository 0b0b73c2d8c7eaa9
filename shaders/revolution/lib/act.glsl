// The body of a pass that changes the grid. The shader that includes this supplies `act`, which returns a
// place's new cell and may note events in `mark`, and `prepare`, which loads any other windows.
#include "revolution/lib/terms.glsl"

uniform usampler2D marks;
uniform uint kept_marks;  // the rest are left over from an earlier step or phase
layout(location = 0) out uvec4 new_cells;
layout(location = 1) out uvec4 new_marks;
#ifdef TWICE  // for a second state
layout(location = 2) out uvec4 same_cells;
layout(location = 3) out uvec4 same_marks;
#endif

uint mark;

uint newborn(uint kind) { return kind == RED ? set(RED, TIMER, legitimacy) : kind; }

// Notes an event and returns the cell that it leaves.
uint happen(uint event, uint result) {
    mark |= event | EVENT_NOTED;
    return result;
}

void prepare();
uint act(ivec2 p);

void act_on(ivec2 p, out uint new_cell, inout uint place_mark) {
    mark = place_mark;
    new_cell = act(p);
    if (get(new_cell, KIND) != get(cell(p), KIND)) mark |= KIND_CHANGED;
    if (new_cell != cell(p) && is(new_cell, RED)) mark |= FIELDS_CHANGED;
    place_mark = mark;
}

void main() {
    look_around();
    prepare();
    new_marks = texelFetch(marks, this_quad(), 0) & kept_marks;
    act_on(ivec2(0, 0), new_cells.x, new_marks.x);
    act_on(ivec2(1, 0), new_cells.y, new_marks.y);
    act_on(ivec2(0, 1), new_cells.z, new_marks.z);
    act_on(ivec2(1, 1), new_cells.w, new_marks.w);
#ifdef TWICE
    same_cells = new_cells;
    same_marks = new_marks;
#endif
}
