"""Hensel's letters for the 51 arrangements of eight neighbours, up to rotation and reflection.

An arrangement is a mask with a bit for each neighbour, in the order of AROUND.
"""

AROUND = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy]

# One arrangement of each letter. Five to eight neighbours are the complements of three to none.
_EXAMPLES = {
    0: {"": 0},
    1: {"c": 1, "e": 2},
    2: {"a": 3, "c": 5, "e": 10, "i": 24, "k": 12, "n": 36},
    3: {"a": 11, "c": 37, "e": 26, "i": 7, "j": 14, "k": 50, "n": 13, "q": 38, "r": 25, "y": 49},
    4: {
        "a": 15,
        "c": 165,
        "e": 90,
        "i": 29,
        "j": 58,
        "k": 51,
        "n": 39,
        "q": 54,
        "r": 27,
        "t": 57,
        "w": 46,
        "y": 53,
        "z": 60,
    },
}


def _images(mask: int) -> frozenset[int]:
    cells = [offset for bit, offset in enumerate(AROUND) if mask >> bit & 1]
    images = set()
    for turn in range(8):
        cells = [(x, -y) if turn % 2 else (y, x) for x, y in cells]  # two mirrors in turn reach all eight
        images.add(sum(1 << AROUND.index(cell) for cell in cells))
    return frozenset(images)


# For each count, each letter's arrangements.
LETTERS = {
    count: {
        letter: _images(mask if count <= 4 else 255 - mask) for letter, mask in _EXAMPLES[min(count, 8 - count)].items()
    }
    for count in range(9)
}
