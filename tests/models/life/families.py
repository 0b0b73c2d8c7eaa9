"""Random rules of every family, as text, tilted toward those that stay lively."""

import base64

from ferment.models.life.rules import hensel, hexagons
from ferment.models.life.rules.notation import parse_rule
from ferment.models.life.rules.rule import COLUMN_SHAPES, Rule

FAMILIES = ("moore", "von neumann", "hexagonal", "isotropic", "generations", "larger", "far", "lists")
RARER_FAMILIES = ("map", "wolfram", "hexagonal letters", "figures", "weights", "larger b0")


def random_rule(family, random, *, b0=True):
    if family in RARER_FAMILIES:
        return _rarer(family, random)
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
    most = Rule(frozenset(), frozenset(), COLUMN_SHAPES[shape], range=reach).most
    if family == "lists":
        birth, survival = (",".join(map(str, random.choice(most, min(most // 2, 60), replace=False) + 1)) for _ in "bs")
        return f"R{reach},C{states},S{survival},B{birth},N{'MNC'[shape]}"
    # An end of each interval lies among a soup's likely counts, so that a miscount by one shows.
    low, middle, high = (
        max(1, round(most * share)) for share in (random.uniform(0, 0.3), 0.37, random.uniform(0.4, 1))
    )
    return f"R{reach},C{states},M{random.integers(2)},S{low}..{middle},B{middle}..{high},N{'MNC'[shape]}"


def _rarer(family, random):
    def digits(count):
        return random.bytes(count).hex()[:count]

    if family == "map":
        return "MAP" + base64.b64encode(random.bytes(random.choice([64, 16, 4]))).decode()
    if family == "wolfram":
        return f"W{2 * random.integers(1, 128)}"
    if family == "hexagonal letters":
        letters = [f"{count}{letter}" for count in range(1, 7) for letter in hexagons.LETTERS[count]]
        birth, survival = ("".join(each for each in letters if random.random() < 0.5) for _ in "bs")
        return f"B{birth}/S{survival}H"
    reach, states = int(random.integers(1, 7)), int(random.choice([2, 2, 3, 6]))
    places = (2 * reach + 1) ** 2
    shapes = {
        "figures": [*"2BD+X*#HA3G", f"@{digits(places // 4)}"],
        "weights": [f"W{digits(places * each)}{tail}" for each in (1, 2) for tail in ("", f",0{digits(states - 1)}")],
        "larger b0": [*"MNC2+H"],
    }
    shape = random.choice(shapes[family])
    blank = parse_rule(f"R{reach},C{states},S,B,N{shape}")
    likely = max(1, round(0.37 * blank.grid.sum() * blank.state_weights[1]))
    most = max(1, blank.most)
    likely = min(likely, most)
    if family == "larger b0":
        return f"R{reach},C2,S{likely}-{most - random.integers(2)},B0-{likely},N{shape}"
    return f"R{reach},C{states},S0-{likely},B{likely}-{most},N{shape}" if blank.most else "R1,C2,S2,B1,N+"
