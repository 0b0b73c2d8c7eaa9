"""The twin of forest-fire.glsl."""

import numpy as np


def start(me, given):
    planted = np.where(given.random(1) < np.float32(0.0001), given.BURNING, given.TREE)
    me.kind = np.where(given.random(0) < np.float32(0.55), planted, given.EMPTY)


def update(me, given):
    luck = given.random(0)
    grows = (me.kind == given.EMPTY) & (luck < given.growth)
    catches = (me.kind == given.TREE) & ((given.count("kind", given.BURNING) > 0) | (luck < given.lightning))
    me.kind = np.select([me.kind == given.BURNING, grows, catches], [given.EMPTY, given.TREE, given.BURNING], me.kind)
