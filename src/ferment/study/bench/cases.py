"""What the benchmark runs, and what each row is compared with."""

from dataclasses import dataclass, replace
from typing import Any

from ferment.geometry.grid import Size, parse_size

REFERENCE = "the numpy reference"


@dataclass(frozen=True)
class BenchCase:
    name: str
    source: str
    options: dict[str, Any]
    steps: int
    golly: str = ""  # the algorithm with which bgolly runs the same soup
    against: str = ""  # another case's name, or REFERENCE; else bgolly
    target: float | None = None  # the least ratio of speeds, on llvmpipe
    reach: int = 1  # of its rule, in cells a generation
    start: int = 0  # steps taken before the timed ones
    launch: str = ""  # as FERMENT_LAUNCH, which it overrides

    @property
    def size(self) -> Size:
        return parse_size(self.options["size"])


def _soup(name: str, rule: str, size: Any, steps: int, **rest: Any) -> BenchCase:
    return BenchCase(name, "life", {"rule": rule, "size": size, "density": 0.37}, steps, **rest)


def _majority(name: str, reach: int, shape: str, steps: int, **rest: Any) -> BenchCase:
    neighbours = (2 * reach + 1) ** 2 if shape == "M" else 2 * reach * (reach + 1) + 1
    half = f"{neighbours // 2 + 1}..{neighbours}"
    options = {"rule": f"R{reach},C0,M1,S{half},B{half},N{shape}", "size": 2048, "density": 0.5}
    return BenchCase(name, "life", options, steps, reach=reach, **rest)


def _like_life(name: str, **options: Any) -> BenchCase:
    return replace(LIFE, name=name, options=LIFE.options | options, golly="", against=LIFE.name, target=0.7)


LIFE = _soup("Life", "B3/S23", 4096, 1024, golly="QuickLife", target=4)
LARGE = _soup("Life, large", "B3/S23", 8192, 256)
LARGER = _soup("Larger than Life, range 5", "Bugs", 2048, 128, golly="Larger than Life", target=8, reach=5)
FRAGMENT = _soup("Life, fragment launch", "B3/S23", 4096, 256, launch="fragment")
DIAMOND = _majority("Diamond, range 10", 10, "N", 4, golly="Larger than Life")
CASES = (
    LIFE,
    _like_life("Life, odd sides", size=(4099, 4097)),
    _like_life("Life, on a plane", topology="plane"),
    _like_life("HighLife", rule="B36/S23"),
    _like_life("Day & Night", rule="B3678/S34678"),
    FRAGMENT,
    replace(FRAGMENT, name="Life, compute launch", launch="compute", against=FRAGMENT.name),
    LARGER,
    _majority("Larger than Life, range 10", 10, "M", 16, golly="Larger than Life", target=3),
    _majority("Larger than Life, range 25", 25, "M", 16, golly="Larger than Life", target=1),
    _majority("Larger than Life, range 50", 50, "M", 16, golly="Larger than Life", target=1),
    DIAMOND,
    _majority("Diamond, range 50", 50, "N", 4, against=DIAMOND.name),
    _soup("Generations /2/3", "/2/3", 2048, 64, golly="Generations", target=100),
    _soup("Isotropic B3/S2-i34q", "B3/S2-i34q", 2048, 256, golly="QuickLife", target=1),
    BenchCase("WireWorld", "life", {"rule": "WireWorld", "size": 1024, "density": 0.75}, 64, "RuleLoader", target=1),
    BenchCase("Revolution", "revolution", {"size": 1024}, 5, against=REFERENCE, target=1.5, start=200),
    BenchCase("Forest fire, a model file", "forest-fire", {"size": 1024}, 20, against=REFERENCE, target=0.8, start=200),
    LARGE,
    _soup("Life, huge", "B3/S23", 32768, 16, against=LARGE.name, target=1 / 1.3),
)


def _pattern(name: str, source: str, steps: int, target: float | None, **options: Any) -> BenchCase:
    return BenchCase(name, source, {"topology": "open", **options}, steps, "QuickLife", target=target)


SHORT_GUN = _pattern("Gosper gun, briefly", "gosper-gun", 3000, None)
PATTERN_CASES = (
    _pattern("Gosper gun", "gosper-gun", 30000, 0.25),
    _pattern("Open 1024x1024 soup", "life", 16000, 0.25, size=1024, density=0.37),
    _pattern("Open 4096x4096 soup", "life", 16000, 1, size=4096, density=0.37),
    SHORT_GUN,
    replace(
        _pattern("The gun on a 16384x16384 torus", "gosper-gun", 3000, 1 / 2.5, size=16384, topology="torus"),
        against=SHORT_GUN.name,
    ),
)
