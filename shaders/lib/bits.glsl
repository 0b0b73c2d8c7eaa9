// Integer helpers that GLSL 3.30 lacks. Each bit of a word is often a cell of its own.

const uint ALL = 0xffffffffu;

// ALL if bit `n` of `set` is on, else 0.
uint spread(uint set, int n) { return 0u - ((set >> n) & 1u); }

// The lowest `n` bits, for any n. A plain shift by 32 would act as a shift by 0.
uint low_bits(int n) { return n >= 32 ? ALL : (1u << max(n, 0)) - 1u; }

// Bit by bit: `yes` where `condition` is on, else `no`.
uvec4 pick(uvec4 condition, uvec4 yes, uvec4 no) { return (condition & yes) | (~condition & no); }

// The carry of a full adder. Its sum is a ^ b ^ c.
uvec4 majority(uvec4 a, uvec4 b, uvec4 c) { return a ^ ((a ^ b) & (a ^ c)); }

// The number of bits that are on in all four words.
uint count_bits(uvec4 v) {
    v -= (v >> 1) & 0x55555555u;
    v = (v & 0x33333333u) + ((v >> 2) & 0x33333333u);
    uvec2 pairs = v.xy + v.zw;
    pairs = (pairs & 0x0f0f0f0fu) + ((pairs >> 4) & 0x0f0f0f0fu);
    return ((pairs.x + pairs.y) * 0x01010101u) >> 24;
}

// The same for each word on its own.
uvec4 count_each(uvec4 v) {
    v -= (v >> 1) & 0x55555555u;
    v = (v & 0x33333333u) + ((v >> 2) & 0x33333333u);
    return (((v + (v >> 4)) & 0x0f0f0f0fu) * 0x01010101u) >> 24;
}

// Of up to 16 bits, which a float holds exactly: the place of the highest that is on plus one, and of the lowest.
int bit_length(uint bits) { return int(floatBitsToUint(float(bits)) >> 23) - 126; }
int lowest_bit(uint bits) { return bit_length(bits & (0u - bits)) - 1; }

// `value` brought into 0 .. period - 1. GLSL leaves % undefined for negative numbers.
int wrap(int value, int period) {
    int rest = (value < 0 ? -1 - value : value) % period;
    return value < 0 ? period - 1 - rest : rest;
}

ivec2 wrap(ivec2 value, ivec2 period) { return ivec2(wrap(value.x, period.x), wrap(value.y, period.y)); }
