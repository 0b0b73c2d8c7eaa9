"""Random rules of every family, as text, tilted toward those that stay lively."""

from ferment.models.life import hensel
from ferment.models.life.rule import LARGER, Rule

FAMILIES = ("moore", "von neumann", "hexagonal", "isotropic", "generations", "larger", "far", "lists")


def random_rule(family, random, *, b0=True):
    if family in ("larger", "far", "lists"):
        return _larger(family, random)
    states = int(random.choice([3, 4, 5, 17, 256])) if family == "generations" else 2
    if states > 2:
        family = FAMILIES[random.integers(4)]
    suffix, most = {"von neumann": ("V", 4), "hexagonal": ("H", 6)}.get(family, ("", 8))

    def part(least):
        text = ""
        for count in (count for count in range(least, most + 1) if random.random() < 0.5):
            letters = [letter for letter in hensel.LETTERS[count] if family == "isotropic" and random.random() < 0.6]
            text += f"{count}{''.join(letters)}"
        return text

    birth, survival = part(0 if b0 and states == 2 else 1), part(0)
    return (f"B{birth}/S{survival}" if states == 2 else f"{survival}/{birth}/{states}") + suffix


def _larger(family, random):
    reach = int(random.choice([9, 14, 15, 16, 23, 24, 25, 41, 50]) if family == "far" else random.integers(1, 9))
    shape, states = random.integers(3), random.choice([0, 0, 3, 9])
    most = Rule(frozenset(), frozenset(), LARGER[shape], range=reach).most
    if family == "lists":
        birth, survival = (",".join(map(str, random.choice(most, min(most // 2, 60), replace=False) + 1)) for _ in "bs")
        return f"R{reach},C{states},S{survival},B{birth},N{'MNC'[shape]}"
    # An end of each interval lies among a soup's likely counts, so that a miscount by one shows.
    low, middle, high = (
        max(1, round(most * share)) for share in (random.uniform(0, 0.3), 0.37, random.uniform(0.4, 1))
    )
    return f"R{reach},C{states},M{random.integers(2)},S{low}..{middle},B{middle}..{high},N{'MNC'[shape]}"
