"""The twin of schelling.glsl."""

import numpy as np


def start(me, given):
    kind = np.where(given.random(1) < 0.5, given.TEAL, given.AMBER)
    me.kind = np.where(given.random(0) < given.density, kind, given.VACANT)


def unhappy(me, given):
    teal = given.count("kind", given.TEAL).astype(np.float32)
    amber = given.count("kind", given.AMBER).astype(np.float32)
    alike = np.where(me.kind == given.TEAL, teal, amber)
    return (me.kind != given.VACANT) & (alike < given.wanted * (teal + amber))


def look_around(me, given):
    dx, dy = ((given.random(n) * (2 * given.reach + 1)).astype(int) - given.reach for n in (0, 1))
    me.wish = np.where(unhappy(me, given) & (given.at(dx, dy).kind == given.VACANT), given.claim(dx, dy, 2), 0)


def move(me, given):
    other = given.at(*given.partner("wish", given.reach))
    me.kind = other.kind
    me.wish = other.wish
