#version 330 core
// Looks in record.frag's history for the last generation of each world. Each fragment tries one range of periods.
//
// Once a world has repeated, every later generation does. So it is enough to look for the last, and then go back.
// It draws the least period that fits, or 0, and how many generations before the last also repeat with that period.
#include "life/batch/lists.glsl"

uniform usampler2D history;
uniform usampler2D allowed;  // for each world: the least period, and a mask of the bits that a period may not have
uniform int world_count, last;
uniform int range_length;
uniform int max_back;  // the generations before the last that are new since the last search
out uvec4 drawn;

uvec4 entry(int generation, int world) { return item(history, max(generation, 0) * world_count + world); }

void main() {
    int world = own_index() % world_count, shortest = 1 + own_index() / world_count * range_length;
    ivec2 limits = ivec2(item(allowed, world).xy);
    uvec4 wanted = entry(last, world);
    int period = 0, back = 0;
    for (int tried = min(shortest + range_length - 1, last); tried >= max(shortest, limits.x); tried--) {
        if (entry(last - tried, world) == wanted && (tried & limits.y) == 0) period = tried;
    }
    int most = period == 0 ? 0 : min(max_back, last - period);
    while (back < most && entry(last - back - 1, world) == entry(last - back - 1 - period, world)) back++;
    drawn = uvec4(period, back, 0u, 0u);
}
