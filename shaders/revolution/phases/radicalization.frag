#version 330 core
// Phase 9, radicalization: new cells spawn around each place where a WHITE fell.
// Variant: EDGE=1
#include "revolution/lib/act.glsl"

uniform uvec2 key_spawn, key_spawn_kind;

Nearby events;

void prepare() { events = load_nearby(flags, 0u); }

uint act(ivec2 p) {
    uint around = 0u;
    for (int d = 0; d < 8; d++) around |= at(events, p + DIRECTIONS[d]);
    bool fertile = holds(p, EMPTY) && (flag_word & FALLEN) == 0u && (around & kept_flags & FALLEN) != 0u;
    uint kind = chance_at(key_spawn_kind, p, white_share) ? WHITE : NEUTRAL;
    return chance_at(key_spawn, p, spawn_chance) && fertile ? note_event(SPAWNED, newborn(kind)) : cell(p);
}
