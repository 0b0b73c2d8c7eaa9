"""The twin of every model that is made from cyclic.glsl.txt."""

import numpy as np


def start(me, given):
    me.hue = (given.random(0) * np.float32(given.colours)).astype(np.uint8)


def update(me, given):
    following = np.where(me.hue < given.colours - 1, me.hue + np.uint8(1), np.uint8(0))
    span = range(-given.reach, given.reach + 1)
    offsets = [(dx, dy) for dy in span for dx in span if not given.diamond or abs(dx) + abs(dy) <= given.reach]
    ahead = sum(given.inside(dx, dy) & (given.at(dx, dy).hue == following) for dx, dy in offsets)
    me.hue = np.where(ahead >= given.threshold, following, me.hue)
