"""What one row of the benchmark runs, and how a user picks rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ferment.geometry.grid import Size, parse_size
from ferment.new_worlds import load
from ferment.util.errors import BadInput, quoted
from ferment.world import World

REFERENCE = "the numpy reference"
LARGER = "Larger than Life"  # bgolly's name for the algorithm


@dataclass(frozen=True)
class BenchCase:
    key: str  # by which a user picks it
    name: str
    source: str
    options: dict[str, Any]
    steps: int
    golly: str = ""  # the algorithm with which bgolly runs the same soup
    against: str = ""  # another case's name, or REFERENCE; else bgolly
    target: float | None = None  # the least ratio of speeds, on llvmpipe
    reach: int = 1  # of its rule, in cells a generation
    bits: int = 1  # that the GPU keeps for a cell
    start: int = 0  # steps taken before the timed ones
    launch: str = ""  # as FERMENT_LAUNCH, which it overrides
    series: bool = False  # whether `run` is timed, with a row for each generation, and not `step`

    @property
    def size(self) -> Size:
        return parse_size(self.options["size"])

    @property
    def topology(self) -> str:
        return str(self.options.get("topology", "torus"))


def soup(key: str, name: str, rule: str, size: int, steps: int, density: float = 0.37, **rest: Any) -> BenchCase:
    return BenchCase(key, name, "life", {"rule": rule, "size": size, "density": density}, steps, **rest)


def majority(reach: int, shape: str, size: int, steps: int, **rest: Any) -> BenchCase:
    """A vote among the cells of a square, which is shape M, or of a diamond, which is N."""
    if shape == "M":
        key, name, neighbours = "ltl-range", f"{LARGER}, range", (2 * reach + 1) ** 2
    else:
        key, name, neighbours = "diamond", "Diamond, range", 2 * reach * (reach + 1) + 1
    half = f"{neighbours // 2 + 1}..{neighbours}"
    rule = f"R{reach},C0,M1,S{half},B{half},N{shape}"
    return soup(f"{key}-{reach}", f"{name} {reach}", rule, size, steps, 0.5, reach=reach, **rest)


def open_world(key: str, name: str, source: str, steps: int, target: float | None = None, **options: Any) -> BenchCase:
    return BenchCase(key, name, source, {"topology": "open", **options}, steps, "QuickLife", target=target)


def open_case(case: BenchCase, shaders: Path | None, **options: Any) -> World:
    return load(case.source, seed=1, shaders=shaders, **case.options, **options)


def picked_keys(cases: Sequence[BenchCase], words: Sequence[str]) -> set[str]:
    """Return the keys of the cases that the words name, by key or by name. With no words, return all."""
    known = {word.lower(): case.key for case in cases for word in (case.key, case.name)}
    for word in words:
        if word.lower() not in known:
            raise BadInput(f"there is no row {quoted(word)}. Choose from: {', '.join(case.key for case in cases)}.")
    return {known[word.lower()] for word in words or known}
