"""The letters for the arrangements of six neighbours, up to rotation and reflection. Masks are as in hensel.py."""

from ferment.models.life.rules.hensel import AROUND

RING = [AROUND.index(place) for place in ((0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1))]

# One arrangement of each letter, as places on the ring. Four to six neighbours are the complements of two to none.
_EXAMPLES: dict[int, dict[str, tuple[int, ...]]] = {
    0: {"": ()},
    1: {"": (0,)},
    2: {"o": (0, 1), "m": (0, 2), "p": (0, 3)},
    3: {"o": (0, 1, 2), "m": (0, 1, 3), "p": (0, 2, 4)},
}


def _images(places: set[int]) -> frozenset[int]:
    return frozenset(
        sum(1 << RING[(turn + way * place) % 6] for place in places) for turn in range(6) for way in (1, -1)
    )


LETTERS = {
    count: {
        letter: _images(set(places) if count <= 3 else set(range(6)) - set(places))
        for letter, places in _EXAMPLES[min(count, 6 - count)].items()
    }
    for count in range(7)
}
