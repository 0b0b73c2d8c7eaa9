// Random numbers as a hash of a key and a place. The twin of src/ferment/core/hash_rng.py, which makes the keys.

uint mix32(uint value) {
    value = (value ^ (value >> 16)) * 0x7feb352du;
    value = (value ^ (value >> 15)) * 0x846ca68bu;
    return value ^ (value >> 16);
}

uint roll_column(uvec2 key, int x) { return mix32(mix32(uint(x)) + key.x); }
uint roll_row(uvec2 key, int y) { return mix32(mix32(~uint(y)) + key.y); }
uint roll(uint column, uint row) { return mix32(column + row); }
uint roll(uvec2 key, ivec2 place) { return roll(roll_column(key, place.x), roll_row(key, place.y)); }

// `probability` has 16 binary places.
bool chance(uint rolled, uint probability) { return (rolled >> 16) < probability; }
