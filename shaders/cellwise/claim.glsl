// Claims, by which agents move and none is lost or doubled. One phase makes them, and the next acts on them.
//
// A claim is 15 random bits of priority above its offset, so the largest is the winner and no two on one place
// are equal. 0 is no claim.

const int MAX_CLAIM_DISTANCE = 127;

int offset_code(int dx, int dy) { return (dy + 128) << 8 | (dx + 128); }
ivec2 claimed_offset(int word) { return word == 0 ? ivec2(0) : ivec2(word & 255, word >> 8 & 255) - 128; }

int claim(int dx, int dy, int n) {
    int farthest = max(abs(dx), abs(dy));
    int priority = int(draw(place_bits, n) >> 17);
    return farthest > 0 && farthest <= MAX_CLAIM_DISTANCE ? priority << 16 | offset_code(dx, dy) : 0;
}

int claim_at(int word, ivec2 offset) {
    return int(fetch_words(place + offset, inside(offset.x, offset.y))[word >> 2][word & 3]);
}

// Both ends of a claim look at the same place, and so agree on who has won it.
ivec2 partner_by(int word, int reach) {
    int mine = claim_at(word, ivec2(0));
    ivec2 wanted = claimed_offset(mine);
    int best = 0;
    SQUARE(dx, dy, reach) {
        int theirs = claim_at(word, wanted - ivec2(dx, dy));
        best = max(best, (theirs & 0xffff) == offset_code(dx, dy) ? theirs : 0);
    }
    if (mine == 0) return -claimed_offset(best);
    // A cell that makes a claim accepts none.
    bool is_free = inside(wanted.x, wanted.y) && claim_at(word, wanted) == 0;
    return is_free && best == mine ? wanted : ivec2(0);
}
