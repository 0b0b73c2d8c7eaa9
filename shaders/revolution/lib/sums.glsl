// What the survey's row pass hands to its column pass, in two words for each place.
//
// A pull's weight 2^(2 sight - |dx| - |dy|) is a row's factor times a column's. For each of the three sets
// the row pass sums the weights 2^(sight - |dx|) on the left and on the right, and notes the place itself.
#include "revolution/lib/quads.glsl"

// The first word, four bytes: RED left, RED right, WHITE left, WHITE right.
// The second: distress left, distress right, then these.
const Field ROW_FEAR = Field(16, 31u), ROW_CROWD = Field(21, 31u);
const Field RED_HERE = Field(26, 1u), WHITE_HERE = Field(27, 1u), DISTRESS_HERE = Field(28, 1u);

// In quads.
int survey_reach() { return (max(sight, max(fear_radius, support_radius)) + 1) / 2; }

int weight(int distance) { return abs(distance) <= sight ? 1 << (sight - abs(distance)) : 0; }
