// Reading and writing the words that describe a place.

#include "revolution/lib/declarations.glsl"

int get(uint word, Field field) { return int((word >> field.shift) & field.mask); }

// The value is held between 0 and the most that the field can hold, as the rules ask.
uint set(uint word, Field field, int value) {
    return (word & ~(field.mask << field.shift)) | (uint(clamp(value, 0, int(field.mask))) << field.shift);
}

uint add(uint word, Field field, int amount) { return set(word, field, get(word, field) + amount); }
bool is(uint cell, uint kind) { return (cell & KIND.mask) == kind; }

// A place's *RED status* is its kind, with these two bits.
const Field LEGITIMATE = Field(3, 1u), DISTRESSED = Field(4, 1u);

const uint FALLEN = TRAMPLED | SUPPRESSED | COUNTERED;

int opposite(int direction) { return (direction + 4) & 7; }

// The direction of a step whose parts are -1, 0 or 1, from a lookup of one hexadecimal digit each.
int direction_of(ivec2 step) {
    int row = step.y < 0 ? 0x765 : step.y == 0 ? 0x084 : 0x123;
    return (row >> (4 * step.x + 4)) & 15;
}
