// The body of a pass that changes the grid. The shader that includes this supplies `act`, which returns a
// place's new cell and may note events in `flag_word`, and `prepare`, which loads any other nearby words.
#include "revolution/lib/terms.glsl"

uniform usampler2D flags;
uniform uint kept_flags;  // the rest are left over from an earlier step or phase
layout(location = 0) out uvec4 new_cells;
layout(location = 1) out uvec4 new_flags;
#ifdef TWICE  // for a second state
layout(location = 2) out uvec4 same_cells;
layout(location = 3) out uvec4 same_flags;
#endif

uint flag_word;

uint newborn(uint kind) { return kind == RED ? set(RED, TIMER, legitimacy) : kind; }

// Notes an event and returns the cell that it leaves.
uint note_event(uint event, uint result) {
    flag_word |= event | EVENT_NOTED;
    return result;
}

void prepare();
uint act(ivec2 p);

void act_on(ivec2 p, out uint new_cell, inout uint place_flags) {
    flag_word = place_flags;
    new_cell = act(p);
    if (get(new_cell, KIND) != get(cell(p), KIND)) flag_word |= KIND_CHANGED;
    if (new_cell != cell(p) && is(new_cell, RED)) flag_word |= FIELDS_CHANGED;
    place_flags = flag_word;
}

void main() {
    load_grid();
    prepare();
    new_flags = texelFetch(flags, this_quad(), 0) & kept_flags;
    act_on(ivec2(0, 0), new_cells.x, new_flags.x);
    act_on(ivec2(1, 0), new_cells.y, new_flags.y);
    act_on(ivec2(0, 1), new_cells.z, new_flags.z);
    act_on(ivec2(1, 1), new_cells.w, new_flags.w);
#ifdef TWICE
    same_cells = new_cells;
    same_flags = new_flags;
#endif
}
