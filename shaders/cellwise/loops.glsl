// The guards of a model's loops. The condition of each asks may_loop first, so none runs without end.
// src/ferment/models/cellwise/gpu/fault_search.py has the same numbers.

const int MAX_TURNS = 65000;
// What `cut_line` holds if it is no line of the model's file.
const uint IN_HELPER = 0xffffffffu;
const uint BY_DRIVER = 0xfffffffeu;
const uint TRY_AGAIN = 0xfffffffdu;  // only a lower limit was met, so the draw is made again with a higher one

#ifdef LOWERS_LIMIT
uniform int turn_limit;
#else
const int turn_limit = MAX_TURNS;
#endif
uniform bool never;  // false, which no compiler knows. A loop that depends on it cannot be unrolled.

int turns = 0;
uint cut_line = 0u;

bool may_loop(uint line) {
    turns++;
    cut_line = turns == turn_limit + 1 ? line : cut_line;
    return turns <= turn_limit;
}

// Call it after the model's code. It gives what has cut a loop off, or 0.
uint loop_cut() {
    uint cut = cut_line;
#ifdef MAY_RUN_LONG
    // llvmpipe allows 65,535 turns to a group of neighbouring cells together. From then on it ends every loop after
    // one turn, with no sign. This loop of two turns shows whether it has come to that.
    int probed = 0;
    do probed++; while (probed < 2 || never);
    if (cut == 0u && probed < 2) cut = BY_DRIVER;
#endif
    return cut != 0u && turn_limit < MAX_TURNS ? TRY_AGAIN : cut;
}
