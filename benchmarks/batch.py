"""A batch against the same worlds one by one, through the public interface. Each run has a new process."""

import json
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import ferment

WORLDS = 1024
ROUNDS = 3
RANDOM = random.Random(1)
RULES = [
    "B{}/S{}".format(*("".join(str(n) for n in range(first, 9) if RANDOM.random() < 0.4) for first in (1, 0)))
    for _ in range(WORLDS)
]
SOUPS = 500


def rules_together() -> list[Any]:
    with ferment.batch("life", size=64, seed=range(WORLDS), rule=RULES) as worlds:
        worlds.step(256)
        return worlds.stats()["population"].tolist()


def rules_one_by_one() -> list[Any]:
    found = []
    for seed, rule in enumerate(RULES):
        with ferment.life(rule, size=64, seed=seed) as world:
            world.step(256)
            found.append(world.stats()["population"])
    return found


def soups_together() -> list[Any]:
    with ferment.batch("life", size=32, seed=range(SOUPS)) as worlds:
        return worlds.identify()["lifespan"].tolist()


def soups_one_by_one() -> list[Any]:
    found = []
    for seed in range(SOUPS):
        with ferment.life(size=32, seed=seed) as world:
            found.append(ferment.identify(world)["lifespan"])
    return found


def time_here(way: str) -> None:
    """In a process of its own, as the first thing that it does."""
    ferment.life  # noqa: B018 (the package loads on first use, which only the whole script's time should count)
    began = time.perf_counter()
    result = globals()[way]()
    print(json.dumps([time.perf_counter() - began, result]))


def compare(name: str, *ways: Callable[[], list[Any]]) -> None:
    calls: list[list[float]] = [[], []]
    scripts: list[list[float]] = [[], []]
    results = []
    for _ in range(ROUNDS):
        for number, way in enumerate(ways):
            began = time.perf_counter()
            seconds, result = json.loads(subprocess.check_output([sys.executable, __file__, way.__name__]))
            scripts[number].append(time.perf_counter() - began)
            calls[number].append(seconds)
            results.append(result)
    if any(result != results[0] for result in results):
        raise SystemExit(f"{name}: the results differ.")
    for timed, times in (("the calls", calls), ("the whole script", scripts)):
        ours, theirs = map(statistics.median, times)
        print(f"| {name} | {timed} | {ours:.3g} | {theirs:.3g} | {theirs / ours:.3g} |")


def main() -> None:
    print("| Work | Timed | Seconds, as a batch | One by one | Ratio |\n|---|---|---|---|---|")
    compare("1,024 Life-like rules on 64², 256 generations and `stats`", rules_together, rules_one_by_one)
    compare("`identify` on 500 soups of 32²", soups_together, soups_one_by_one)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        time_here(sys.argv[1])
    else:
        main()
