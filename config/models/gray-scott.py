"""The twin of gray-scott.glsl."""

import numpy as np


def start(me, given):
    x, y = given.place
    n = 3 * (x // 22 + 4096 * (y // 22))
    dx = x - ((22 * (x // 22) + 6).astype(np.float32) + 10 * given.random_shared(n)).astype(int)
    dy = y - ((22 * (y // 22) + 6).astype(np.float32) + 10 * given.random_shared(n + 1)).astype(int)
    me.catalyst = np.where((given.random_shared(n + 2) < np.float32(0.45)) & (dx * dx + dy * dy < 18), 0.5, 0)


def inflow(given, name):
    sides = sum(getattr(given.at(*offset), name) for offset in ((-1, 0), (1, 0), (0, -1), (0, 1)))
    corners = sum(getattr(given.at(dx, dy), name) for dx in (-1, 1) for dy in (-1, 1))
    return 0.2 * sides + 0.05 * corners - getattr(given.at(0, 0), name)


def update(me, given):
    reaction = me.food * me.catalyst * me.catalyst
    me.catalyst = me.catalyst + 0.5 * inflow(given, "catalyst") + reaction - (given.feed + given.kill) * me.catalyst
    me.food = me.food + inflow(given, "food") - reaction + given.feed * (1 - me.food)
