// The end of the survey: from the sums around each place to its word.
#include "revolution/lib/sums.glsl"
#include "revolution/lib/counters.glsl"

// For each of the quad's four places.
struct Pull { ivec4 x, y; };
Pull red_pull, white_pull, distress_pull;
ivec4 fear, crowd;

// The step along a pull. An axis counts if `tolerance` times its size reaches the other's.
int along(Pull pulls, int i, int tolerance) {
    ivec2 pull = ivec2(pulls.x[i], pulls.y[i]);
    return direction_of(sign(pull) * ivec2(greaterThanEqual(tolerance * abs(pull), abs(pull.yx))));
}

int allies_needed(int red_in_view) {
    uint fear_level = min(uint(red_in_view) * fear_factor, uint(max_fear) << 16);
    uint unrelieved = FULL - wide_down(wide_product(stress(), stress_relief), 16);
    return base_allies + int(wide_product(fear_level, unrelieved).y >> 14);
}

uint record(int i) {
    uint word = set(set(0u, FEAR, fear[i]), CROWD, crowd[i]);
    word = set(word, BOLD, int(crowd[i] - 1 >= allies_needed(fear[i])));
    word = set(word, TOWARD_RED, along(red_pull, i, 2));
    // A block heads along the larger axis, so these are diagonal only for a tie.
    word = set(word, WHITE_HEADING, along(white_pull, i, 1));
    return set(word, DISTRESS_HEADING, along(distress_pull, i, 1));
}
