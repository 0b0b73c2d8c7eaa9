#version 330 core
// Phase 9, radicalization: new cells spawn around each place where a WHITE fell.
// Variant: RIM=1
#include "revolution/lib/act.glsl"

uniform uvec2 draw_spawn, draw_spawn_kind;

Window events;

void prepare() { events = load_window(marks, 0u); }

uint act(ivec2 p) {
    uint around = 0u;
    for (int d = 0; d < 8; d++) around |= at(events, p + DIRECTIONS[d]);
    bool fertile = holds(p, EMPTY) && (mark & FALLEN) == 0u && (around & kept_marks & FALLEN) != 0u;
    uint kind = chance_at(draw_spawn_kind, p, white_share) ? WHITE : NEUTRAL;
    return chance_at(draw_spawn, p, spawn_chance) && fertile ? happen(SPAWNED, newborn(kind)) : cell(p);
}
