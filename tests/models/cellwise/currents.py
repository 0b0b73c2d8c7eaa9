"""The twin of currents.glsl."""

import numpy as np


def lopsided(offset, given):
    return np.exp(given.lean * offset[..., 0] - 0.1 * offset[..., 1]) * given.table(0, 1)


def edges(offset, given):
    return offset[..., 0] - 2 * offset[..., 1]


def start(me, given):
    x, y = given.place
    me.flow = me.flow + 6 * np.dstack([given.random(0), given.random(1)]) - 3
    me.dye = given.photo((np.dstack([x, y]) + 0.5) / given.size * 1.2 - 0.1)[..., :3] * given.tint
    me.heat = given.table(y - 1, x)
    me.ground = given.random(2) < np.float32(0.2)


def relax(me, given):
    me.heat = (me.heat + given.at((1, -2)).heat) / 2
    me.spread *= 0.5
    me.visits[..., 1] += 1


def carry(me, given):
    me.dye = given.interpolate("dye", -me.flow)
    me.heat = given.interpolate("heat", (0.25, -1.5)) + 0.1 * (given.mode == given.STORMY)
    me.past[..., given.generation % 5] = given.at(0, 1).past[..., 2] / 2 + given.inside((-1, 0))


def mingle(me, given):
    me.flow = 0.9 * me.flow + 0.1 * given.convolve("flow", "lopsided")
    me.spread = given.convolve("spread", "lopsided")
    me.heat = me.heat + 0.01 * given.convolve("heat", "edges") + 0.001 * given.total("energy") / me.heat.size


def energy(me, given):
    return (me.flow**2).sum(axis=2) / 2


def walls(me, given):
    return me.ground


def warmth(me, given):
    return given.convolve("heat", "edges")


def stir(me, stroke, given):
    me.flow += stroke.weight[..., None] * stroke.motion / 10
    me.visits[..., 2] += 1 + given.at(1, 0).visits[..., 1]
