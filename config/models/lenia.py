"""The twin of lenia.glsl."""

import numpy as np


def bell(x):
    return np.exp(-x * x)


def start(me, given):
    size = np.float32(given.size)
    room = size / np.maximum(np.array(given.size) // 46, 1).astype(np.float32)
    x, y = (place.astype(np.float32) / side for place, side in zip(given.place, room, strict=True))
    dx, dy = np.round((x % 1 - 0.5) * room[0]), np.round(((y + np.floor(x) % 2 / 2) % 1 - 0.5) * room[1])
    heading = 0.6 + np.pi / 2 * np.floor(4 * given.random_shared(0))
    ahead, aside = np.cos(heading) * dx + np.sin(heading) * dy, np.cos(heading) * dy - np.sin(heading) * dx
    ring = np.maximum(0.19 - 0.017 * ahead, 0) * bell((np.hypot(ahead, aside) - 7.81) / 1.68)
    me.life = np.minimum(ring + 1.48 * bell((ahead - 0.36) / 4.17) * bell(aside / 3.21), 1)


def shell(offset, given):
    squares = (offset * offset).sum(axis=2)
    ring, r = np.divmod(np.sqrt(squares) * given.rings / given.radius, 1)
    step = (r >= 0.25) & (r <= 0.75)
    cores = (4 * r * (1 - r)) ** 4, np.exp(4 - 1 / (r * (1 - r))), step, step + (r < 0.25) / 2
    peaks = np.array([getattr(given, f"peak{number}") for number in range(1, 7)])
    return np.where(squares < given.radius**2, cores[given.core] * peaks[np.minimum(ring, 5).astype(int)], 0)


def update(me, given):
    off = (given.convolve("life", "shell") - given.ideal) / given.tolerance
    thriving = (np.maximum(1 - off * off / 9, 0) ** 4, np.exp(-off * off / 2), abs(off) <= 1)[given.growth]
    me.life = np.clip(me.life + given.pace * (2 * thriving - 1), 0, 1)
