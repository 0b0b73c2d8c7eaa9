// The grid as the last pass left it, and the terms that the rules use to speak of it.
#include "revolution/lib/quads.glsl"

uniform usampler2D cells;

Nearby grid;

void load_grid() { grid = load_nearby(cells, WALL); }

uint cell(ivec2 p) { return at(grid, p); }
bool holds(ivec2 p, uint kind) { return is(cell(p), kind); }

// Counted by rows of three, which neighbouring places share.
int three_across(ivec2 p, uint kind) {
    return int(holds(p - ivec2(1, 0), kind)) + int(holds(p, kind)) + int(holds(p + ivec2(1, 0), kind));
}

int within_one(ivec2 p, uint kind) {
    return three_across(p - ivec2(0, 1), kind) + three_across(p, kind) + three_across(p + ivec2(0, 1), kind);
}

int neighbours(ivec2 p, uint kind) { return within_one(p, kind) - int(holds(p, kind)); }

// How many neighbours of this kind the place one step from `p` has.
int neighbours_ahead(ivec2 p, int direction, uint kind) {
    int found = 0;
    for (int d = 0; d < 8; d++) {
        int there = neighbours(p + DIRECTIONS[d], kind);
        found = d == direction ? there : found;
    }
    return found;
}

// Bit d is on if the neighbour in direction d is of this kind.
uint neighbour_set(ivec2 p, uint kind) {
    uint members = 0u;
    for (int d = 0; d < 8; d++) members |= uint(holds(p + DIRECTIONS[d], kind)) << d;
    return members;
}

// The most RED in any 3 x 3 square that holds `p`.
int densest_square(ivec2 p) {
    int most = within_one(p, RED);
    for (int d = 0; d < 8; d++) most = max(most, within_one(p + DIRECTIONS[d], RED));
    return most;
}

bool core(ivec2 p) { return within_one(p, RED) == 9; }
bool legitimate(ivec2 p) { return densest_square(p) == 9; }
bool loose(ivec2 p) { return !legitimate(p) && holds(p, RED); }
