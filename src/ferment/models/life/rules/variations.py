"""Rules that are like a given one: those a single change away, and random ones of its family."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from ferment.models.life.rules.notation.counts import has_letters
from ferment.models.life.rules.rule import LETTERS, MAX_INTERVALS, MAX_STATES, Rule, by_count, intervals

# The chance that a random rule has birth on a count. With 1 nearly all rules explode, and with 2 most do.
BIRTH_CHANCES = {0: 0.0, 1: 0.0, 2: 0.1, 3: 0.85}
FEW_BIRTH_CHANCES = {0: 0.0, 1: 0.1, 2: 0.8}  # with fewer neighbours, or with dying cells in the way
BIRTH_CHANCE = 0.3
SURVIVAL_CHANCE = 0.4
MAX_NUDGED = 3  # intervals of a list
MAP_COUNTS = (2, 3)  # whose arrangements are switched one by one, under a rule that has no letters


def neighbours(rule: Rule) -> list[Rule]:
    """With one count or letter switched, one end of an interval moved, or one state more or less."""
    changed = [replace(rule, birth=counts) for counts in _near(rule, rule.birth)]
    changed += [replace(rule, survival=counts) for counts in _near(rule, rule.survival)]
    if not (rule.weights and rule.weights.of_states):
        changed += [replace(rule, states=rule.states + more) for more in (-1, 1)]
    return [each for each in dict.fromkeys(changed) if each != rule and _can_run(each)]


def random_rules(like: Rule, count: int, rng: Random) -> list[Rule]:
    """With its neighbourhood and states, and none twice. A small family may give fewer."""
    family = like.by_count()
    drawn = (_random_larger(family, rng) if family.larger else _random_nearest(family, rng) for _ in range(4 * count))
    return list(dict.fromkeys(drawn))[:count]


def _near(rule: Rule, counts: frozenset[int]) -> Iterator[frozenset[int]]:
    if rule.arranged and has_letters(rule):
        yield from (counts ^ masks for letters in LETTERS[rule.neighbourhood].values() for masks in letters.values())
    elif rule.arranged:
        yield from (counts ^ {mask} for count in MAP_COUNTS for mask in sorted(by_count(rule.neighbourhood)[count]))
    elif not rule.larger:
        yield from (counts ^ {count} for count in range(rule.most + 1))
    else:
        nudge = max(1, rule.most // 100)
        possible = frozenset(range(rule.most + 1))
        for first, last in intervals(counts)[:MAX_NUDGED]:
            others = counts - frozenset(range(first, last + 1))
            for by in (-2 * nudge, -nudge, nudge, 2 * nudge):
                for moved in (range(first + by, last + 1), range(first, last + by + 1)):
                    yield others | possible.intersection(moved)


def _can_run(rule: Rule) -> bool:
    if rule.larger:  # few rules with B0 there are worth a look
        longest = max(len(intervals(counts)) for counts in (rule.birth, rule.survival))
        allowed = 0 not in rule.birth and bool(rule.birth and rule.survival) and longest <= MAX_INTERVALS
    else:
        allowed = rule.states == 2 or 0 not in rule.birth
    return allowed and 2 <= rule.states <= MAX_STATES


def _random_nearest(family: Rule, rng: Random) -> Rule:
    chances = BIRTH_CHANCES if family.most == 8 and family.states == 2 else FEW_BIRTH_CHANCES
    counts = range(family.most + 1)
    birth = frozenset(count for count in counts if rng.random() < chances.get(count, BIRTH_CHANCE))
    return replace(family, birth=birth, survival=frozenset(n for n in counts if rng.random() < SURVIVAL_CHANCE))


def _random_larger(family: Rule, rng: Random) -> Rule:
    def interval(widest: float) -> frozenset[int]:
        first = max(1, round(family.most * rng.uniform(0.2, 0.4)))
        return frozenset(range(first, first + 1 + round(family.most * rng.uniform(0.03, widest))))

    return replace(family, birth=interval(0.2), survival=interval(0.35))
