"""What the plain benchmark runs. Each case has the least size and steps, from which it grows."""

from dataclasses import replace
from typing import Any, NamedTuple

from ferment.study.bench.case import LARGER, BenchCase, majority, open_world, soup

# The most that one copy of a grid may hold. A card cannot be asked for its free memory, and some drivers go on slowly
# in the host's, so this must fit any card that is fast enough to grow so far. Life then has 65536 cells a side.
LARGEST_STATE_BITS = 1 << 32
LARGEST_OPEN_SOUP = 4096


class Growth(NamedTuple):
    """A case, and how far it may grow."""

    case: BenchCase
    most_steps: int  # A soup that settles is skipped in part, and would then seem faster than it is.
    largest_side: int = 0  # 0 if the case keeps its size


def _large(case: BenchCase, most_steps: int) -> Growth:
    return Growth(case, most_steps, int((LARGEST_STATE_BITS / case.bits) ** 0.5))


def _like_life(key: str, name: str, **options: Any) -> Growth:
    return _large(replace(LIFE, key=key, name=name, options=LIFE.options | options, golly="", against=LIFE.name), 2048)


def _model(key: str, name: str, source: str, side: int, steps: int, bits: int) -> BenchCase:
    return BenchCase(key, name, source, {"size": side}, steps, bits=bits)


# The steppers for large grids want calls of 128 generations or more.
LIFE = soup("life", "Life", "B3/S23", 512, 256, golly="QuickLife")
GROWTHS = (
    _large(LIFE, 2048),
    _like_life("life-plane", "Life, on a plane", topology="plane"),
    _like_life("highlife", "HighLife", rule="B36/S23"),
    _like_life("day-and-night", "Day & Night", rule="B3678/S34678"),
    _large(soup("generations", "Generations /2/3", "/2/3", 512, 256, bits=2), 2048),
    _large(soup("isotropic", "Isotropic B3/S2-i34q", "B3/S2-i34q", 512, 256, golly="QuickLife"), 1024),
    _large(soup("ltl-range-5", "Larger than Life, range 5", "Bugs", 512, 32, golly=LARGER, reach=5), 128),
    _large(majority(25, "M", 512, 16, golly=LARGER), 32),
    _large(soup("wireworld", "WireWorld", "WireWorld", 256, 32, 0.75, golly="RuleLoader", bits=3), 128),
    _large(_model("revolution", "Revolution", "revolution", 128, 16, bits=64), 128),
    _large(_model("forest-fire", "Forest fire, a model file", "forest-fire", 256, 32, bits=32), 1024),
    _large(_model("gray-scott", "Gray-Scott, a model file", "gray-scott", 256, 32, bits=64), 1024),
    Growth(_model("lenia", "Lenia, a model file", "lenia", 512, 4, bits=32), 16384),
    Growth(soup("life-small", "Life, small", "B3/S23", 2048, 256, golly="QuickLife"), 4096),
    Growth(_model("revolution-small", "Revolution, small", "revolution", 128, 16, bits=64), 1024),
    Growth(_model("gray-scott-small", "Gray-Scott, small", "gray-scott", 256, 32, bits=64), 16384),
    Growth(soup("life-series", "Life, a series by run", "B3/S23", 256, 32, series=True), 4096),
    Growth(open_world("gun", "Gosper gun", "gosper-gun", 15000), 60000),
    Growth(open_world("open-soup", "Open soup", "life", 4000, size=1024, density=0.37), 16000, LARGEST_OPEN_SOUP),
)
