"""A rule in plain words, for someone who is looking at it."""

from ferment.models.life.notation import NAMED_RULES, rule_text
from ferment.models.life.rule import Neighbourhood, Rule, intervals

MOST_RUNS = 5  # of counts that are spelled out
SHAPES = {Neighbourhood.SQUARE: "square", Neighbourhood.DIAMOND: "diamond", Neighbourhood.CIRCLE: "circle"}


def tell(rule: Rule) -> str:
    text = rule_text(rule)
    name = next((name for name, named in NAMED_RULES.items() if named == text), "")
    name = "Conway's Life" if name == "Life" else name
    birth, survival = (_as_counts(rule, part) for part in (rule.birth, rule.survival))
    born = f"A dead cell is born with {_counts(birth)}" if rule.birth else "No cell is ever born"
    survives = f"a live one survives with {_counts(survival)}" if rule.survival else "no live one survives"
    sentences = [
        f"The rule is {f'{name}, {text}' if name else text}.",
        f"Every generation, all cells count the live ones among {_neighbours(rule)}.",
        f"{born}, and {survives}.",
    ]
    if rule.isotropic:
        sentences.append("For a count with letters after it, only some arrangements of those neighbours will do.")
    if rule.states > 2:
        length = "one generation" if rule.states == 3 else f"{rule.states - 2} generations"
        sentences.append(f"A cell that dies fades for {length}, in which it is not counted and nothing is born there.")
    return " ".join(sentences)


def _as_counts(rule: Rule, part: frozenset[int]) -> frozenset[int]:
    return frozenset(mask.bit_count() for mask in part) if rule.isotropic else part


def _neighbours(rule: Rule) -> str:
    if rule.larger:
        itself = ", themselves included" if rule.centre else ""
        return f"the {rule.most:,} in a {SHAPES[rule.neighbourhood]} of range {rule.range} around them{itself}"
    return f"their {rule.most} neighbours"


def _counts(counts: frozenset[int]) -> str:
    runs = intervals(counts)
    if len(runs) > MOST_RUNS:
        return "the counts that the rule lists"
    words = []
    for first, last in runs:
        words += [f"{first} to {last}"] if last > first + 1 else [str(count) for count in range(first, last + 1)]
    return " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
