"""The twin of dissolve.glsl."""

import numpy as np


def brightness(given):
    cover = np.divide(given.size, given.size_of("photo"))
    uv = ((np.dstack(given.place) + 0.5) / given.size - 0.5) * cover / cover.max() + 0.5
    along = np.clip((given.photo(uv)[..., :3] @ (0.3, 0.6, 0.1) - 0.1) / 0.6, 0, 1)
    return along * along * (3 - 2 * along)


def start(me, given):
    x, y = given.place
    me.catalyst = np.where(given.random_shared(x // 4 + 4096 * (y // 4)) < 0.03 * brightness(given), 0.5, 0)


def inflow(given, name):
    weights = {(dx, dy): (-1, 0.2, 0.05)[abs(dx) + abs(dy)] for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
    return sum(weight * getattr(given.at(offset), name) for offset, weight in weights.items())


def update(me, given):
    reaction = me.food * me.catalyst * me.catalyst
    kill = 0.0665 - given.contrast * brightness(given)
    me.catalyst = me.catalyst + 0.2 * inflow(given, "catalyst") + reaction - (given.feed + kill) * me.catalyst
    me.food = me.food + 0.4 * inflow(given, "food") - reaction + given.feed * (1 - me.food)
    me.dissolved = np.minimum(me.dissolved + 0.02 * (1 - me.food), 1)


def catalyse(me, stroke, given):
    me.catalyst = np.where(given.random(0) < stroke.weight, 0.5, me.catalyst)
