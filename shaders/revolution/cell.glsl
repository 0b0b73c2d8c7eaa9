// The words that describe a place. The twin of src/ferment/models/revolution/quads.py and terms.py.

// A *cell* is what stands on a place, and moves whole.
//
//     bit  0     3               11        19       25       31
//          kind  timer, or idle  energy    siege    alert    spent
const uint EMPTY = 0u, RED = 1u, WHITE = 2u, NEUTRAL = 3u, WALL = 4u;

struct Field { int first; uint most; };
const Field KIND = Field(0, 7u), TIMER = Field(3, 255u), IDLE = Field(3, 255u), ENERGY = Field(11, 255u);
const Field SIEGE = Field(19, 63u), ALERT = Field(25, 63u), SPENT = Field(31, 1u);

int get(uint word, Field field) { return int((word >> field.first) & field.most); }

// The value is held between 0 and the most that the field can hold, as the rules ask.
uint set(uint word, Field field, int value) {
    return (word & ~(field.most << field.first)) | (uint(clamp(value, 0, int(field.most))) << field.first);
}

uint add(uint word, Field field, int amount) { return set(word, field, get(word, field) + amount); }
bool is(uint cell, uint kind) { return (cell & KIND.most) == kind; }

// The *survey* stays with the place for a step. CROWD is the allies plus one; the last three are directions.
const Field FEAR = Field(0, 511u), CROWD = Field(9, 511u), BOLD = Field(18, 1u);
const Field TOWARD_RED = Field(19, 15u), WHITE_HEADING = Field(23, 15u), DISTRESS_HEADING = Field(27, 15u);

// The *standing* is the kind, with these.
const Field LEGITIMATE = Field(3, 1u), DISTRESSED = Field(4, 1u);

// The *mark* also stays with the place: this step's events, and what the last phase changed.
const uint TRAMPLED = 1u, SUPPRESSED = 2u, COUNTERED = 4u, OVERTHROWN = 8u, COLLAPSED = 16u, DECAYED = 32u;
const uint SPAWNED = 64u, REBUILT = 128u, CONVERTED = 256u, KIND_CHANGED = 512u, FIELDS_CHANGED = 1024u;
const uint FALLEN = TRAMPLED | SUPPRESSED | COUNTERED;

const ivec2 DIRECTIONS[8] = ivec2[8](
    ivec2(1, 0), ivec2(1, 1), ivec2(0, 1), ivec2(-1, 1), ivec2(-1, 0), ivec2(-1, -1), ivec2(0, -1), ivec2(1, -1));
const int NO_DIRECTION = 8;

int opposite(int direction) { return (direction + 4) & 7; }

// The direction of a step whose parts are -1, 0 or 1, from a table of one hexadecimal digit each.
int direction_of(ivec2 step) {
    int row = step.y < 0 ? 0x765 : step.y == 0 ? 0x084 : 0x123;
    return (row >> (4 * step.x + 4)) & 15;
}
