"""The twin of lenia-colours.glsl."""

import numpy as np


def ring(offset, given):
    r = np.minimum(np.linalg.norm(offset, axis=2) / given.radius, 1)
    return (4 * r * (1 - r)) ** 4


def nearby(offset, given):
    return np.exp(-(offset * offset).sum(axis=2) / 6)


def start(me, given):
    place = np.dstack(given.place)
    squares = np.maximum(np.array(given.size) // (3 * given.radius), 1)
    square = place * squares // given.size
    n = 2 * (square[..., 0] + 4096 * square[..., 1])
    shift = np.dstack([given.random_shared(n), given.random_shared(n + 1)])
    middle = (square + 0.35 + 0.3 * shift) * given.size / squares
    near = np.maximum(1 - np.linalg.norm(place - middle, axis=2) / given.radius, 0)
    kind = (square[..., 0] + 2 * square[..., 1]) % 3
    me.life = np.eye(3)[kind] * np.minimum(2 * near * given.random(0), 1)[..., None]


def update(me, given):
    around, close = given.convolve("life", "ring"), given.convolve("life", "nearby")
    growth = 2 * np.exp(-0.5 * ((around - given.ideal) / given.tolerance) ** 2) - 1
    growth = np.minimum(growth, 30 * close) - given.rivalry * np.roll(close, -1, axis=2)
    me.life = np.clip(me.life + given.pace * growth, 0, 1)
