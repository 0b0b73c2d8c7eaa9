"""A batch against the same worlds one by one, through the public interface. Making the worlds is timed too."""

import random
import statistics
import time
from collections.abc import Callable
from typing import Any

import ferment

WORLDS = 1024
ROUNDS = 3
DICE = random.Random(1)
RULES = [
    "B{}/S{}".format(*("".join(str(n) for n in range(first, 9) if DICE.random() < 0.4) for first in (1, 0)))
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


def compare(name: str, together: Callable[[], list[Any]], one_by_one: Callable[[], list[Any]]) -> None:
    seconds: dict[object, list[float]] = {together: [], one_by_one: []}
    results = []
    for _ in range(ROUNDS):
        for way in (together, one_by_one):
            began = time.perf_counter()
            results.append(way())
            seconds[way].append(time.perf_counter() - began)
    if any(result != results[0] for result in results):
        raise SystemExit(f"{name}: the results differ.")
    ours, theirs = map(statistics.median, seconds.values())
    print(f"| {name} | {ours:.3g} | {theirs:.3g} | {theirs / ours:.3g} |")


if __name__ == "__main__":
    print("| Work | Seconds, as a batch | One by one | Ratio |\n|---|---|---|---|")
    compare("1,024 Life-like rules on 64², 256 generations and `stats`", rules_together, rules_one_by_one)
    compare("`identify` on 500 soups of 32²", soups_together, soups_one_by_one)
