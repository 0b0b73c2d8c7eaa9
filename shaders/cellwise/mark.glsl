// A cell's *mark* tells of the first generation in which it was invalid, however soon the model put that right.
// It is 0, or the generation's low bits above the cause. src/ferment/models/cellwise/fault_log.py reads it.

const uint CAUSE_OF_CUT = 31u;  // the others are the fields, from 1

uniform usampler2D marks;
uniform uint marked_generation;  // of the cells that are read

// The mark that follows `old`, for a cell of that generation or of one so much `later`.
uint marked(uint old, Words words, uint later) {
    uint cause = cut_in(words) != 0u ? CAUSE_OF_CUT : invalid_field(as_cell(words));
    return old != 0u || cause == 0u ? old : ((marked_generation + later) << 5 | cause) & 0xffffu;
}

uint mark_of(ivec2 cell, Words words) { return marked(texelFetch(marks, cell, 0).x, words, 0u); }
