"""What the long benchmark runs, and what each row is compared with."""

from dataclasses import replace
from typing import Any

from ferment.study.bench.case import LARGER, REFERENCE, BenchCase, majority, open_world, soup


def _like_life(key: str, name: str, **options: Any) -> BenchCase:
    return replace(LIFE, key=key, name=name, options=LIFE.options | options, golly="", against=LIFE.name, target=0.7)


def _against_numpy(source: str, name: str, steps: int, target: float, bits: int) -> BenchCase:
    return BenchCase(
        source, name, source, {"size": 1024}, steps, against=REFERENCE, target=target, bits=bits, start=200
    )


LIFE = soup("life", "Life", "B3/S23", 4096, 1024, golly="QuickLife", target=4)
LARGE = soup("life-large", "Life, large", "B3/S23", 8192, 256)
FRAGMENT = soup("life-fragment", "Life, fragment launch", "B3/S23", 4096, 256, launch="fragment")
DIAMOND = majority(10, "N", 2048, 4, golly=LARGER)
CASES = (
    LIFE,
    _like_life("life-odd", "Life, odd sides", size=(4099, 4097)),
    _like_life("life-plane", "Life, on a plane", topology="plane"),
    _like_life("highlife", "HighLife", rule="B36/S23"),
    _like_life("day-and-night", "Day & Night", rule="B3678/S34678"),
    FRAGMENT,
    replace(FRAGMENT, key="life-compute", name="Life, compute launch", launch="compute", against=FRAGMENT.name),
    soup("ltl-range-5", "Larger than Life, range 5", "Bugs", 2048, 128, golly=LARGER, target=8, reach=5),
    majority(10, "M", 2048, 16, golly=LARGER, target=3),
    majority(25, "M", 2048, 16, golly=LARGER, target=1),
    majority(50, "M", 2048, 16, golly=LARGER, target=1),
    DIAMOND,
    majority(50, "N", 2048, 4, against=DIAMOND.name),
    soup("generations", "Generations /2/3", "/2/3", 2048, 64, golly="Generations", target=100, bits=2),
    soup("isotropic", "Isotropic B3/S2-i34q", "B3/S2-i34q", 2048, 256, golly="QuickLife", target=1),
    soup("wireworld", "WireWorld", "WireWorld", 1024, 64, 0.75, golly="RuleLoader", target=1, bits=3),
    _against_numpy("revolution", "Revolution", 5, target=1.5, bits=64),
    _against_numpy("forest-fire", "Forest fire, a model file", 20, target=0.8, bits=32),
    BenchCase("lenia", "Lenia, a model file", "lenia", {"size": 512}, 10, against=REFERENCE, bits=32),
    LARGE,
    soup("life-huge", "Life, huge", "B3/S23", 32768, 16, against=LARGE.name, target=1 / 1.3),
)

SHORT_GUN = open_world("gun-brief", "Gosper gun, briefly", "gosper-gun", 3000)
TORUS_GUN = open_world(
    "gun-torus", "The gun on a 16384x16384 torus", "gosper-gun", 3000, 1 / 2.5, size=16384, topology="torus"
)
PATTERN_CASES = (
    open_world("gun", "Gosper gun", "gosper-gun", 30000, 0.25),
    open_world("open-soup", "Open 1024x1024 soup", "life", 16000, 0.25, size=1024, density=0.37),
    open_world("open-soup-large", "Open 4096x4096 soup", "life", 16000, 1, size=4096, density=0.37),
    SHORT_GUN,
    replace(TORUS_GUN, against=SHORT_GUN.name),
)
