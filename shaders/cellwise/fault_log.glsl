// The *fault log* has an entry for each cell, which tells of the first generation in which it was invalid, however soon
// the model put that right. An entry is 0, or the generation's low bits above the cause.
// src/ferment/models/cellwise/gpu/fault_log.py reads it.

const uint CAUSE_OF_CUT = 31u;  // the others are the fields, from 1

uniform usampler2D fault_log;
uniform uint logged_generation;  // of the cells that are read

// The entry that follows `old`, for a cell of that generation or of one so much `later`.
uint next_entry(uint old, Words words, uint later) {
    uint cause = cut_in(words) != 0u ? CAUSE_OF_CUT : invalid_field(as_cell(words));
    return old != 0u || cause == 0u ? old : ((logged_generation + later) << 5 | cause) & 0xffffu;
}

uint log_entry_of(ivec2 cell, Words words) { return next_entry(texelFetch(fault_log, cell, 0).x, words, 0u); }
