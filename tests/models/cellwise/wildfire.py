"""The twin of wildfire.glsl."""

import numpy as np


def start(me, given):
    me.kind = np.where(given.random(0) < given.density, given.TREE, given.BARE)


def burn(me, given):
    lit = (given.count("kind", given.FIRE) > 0) | (given.random(0) < given.lightning)
    catches = (me.kind == given.TREE) & lit
    me.kind = np.select([me.kind == given.FIRE, catches], [given.BARE, given.FIRE], me.kind)
    me.heat = 0.6 * me.heat + 0.3 * given.at(-1, 0).heat + catches


def grow(me, given):
    me.kind[(me.kind == given.BARE) & (given.random(1) < given.growth)] = given.TREE
    me.age = np.where(me.kind == given.TREE, np.maximum(me.age, 0) + 1, np.minimum(me.age, 0) - 1)
