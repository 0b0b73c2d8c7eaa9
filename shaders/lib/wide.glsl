// Unsigned 64-bit arithmetic, which GLSL 3.30 lacks. A wide number is uvec2(low word, high word).

uvec2 wide_product(uint a, uint b) {
    uint a_low = a & 0xffffu, a_high = a >> 16, b_low = b & 0xffffu, b_high = b >> 16;
    uint first = a_high * b_low + ((a_low * b_low) >> 16);
    uint second = a_low * b_high + (first & 0xffffu);
    return uvec2(a * b, a_high * b_high + (first >> 16) + (second >> 16));
}

bool wide_less(uvec2 a, uvec2 b) { return a.y < b.y || (a.y == b.y && a.x < b.x); }

// Both shifts take 1 to 31 bits. Shifting down returns the low word of the result.
uvec2 wide_up(uvec2 a, int bits) { return uvec2(a.x << bits, (a.y << bits) | (a.x >> (32 - bits))); }
uint wide_down(uvec2 a, int bits) { return (a.x >> bits) | (a.y << (32 - bits)); }

// Rounded down. The result must fit in one word.
uint wide_quotient(uvec2 a, uint divisor) {
    for (int bit = 0; bit < 32; bit++) {
        bool carry = a.y >= 0x80000000u;
        a = wide_up(a, 1);
        if (carry || a.y >= divisor) a += uvec2(1u, 0u - divisor);
    }
    return a.x;
}
