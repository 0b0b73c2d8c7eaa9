"""A rule in plain words, for someone who is looking at it."""

from ferment.models.life.rules.lookup import AnyRule
from ferment.models.life.rules.notation import rule_text
from ferment.models.life.rules.notation.names import ALL_RULES
from ferment.models.life.rules.rule import Neighbourhood, Rule, intervals
from ferment.models.life.rules.tables.table import Table

MAX_RUNS = 5  # of counts that are spelled out
SHAPES = {
    Neighbourhood.SQUARE: "square",
    Neighbourhood.DIAMOND: "diamond",
    Neighbourhood.CIRCLE: "circle",
    Neighbourhood.DISC: "disc",
}


def tell(rule: AnyRule) -> str:
    if isinstance(rule, Table):
        return f"The rule is {rule.name}, a table for cells of {rule.states} states. {rule.about}".rstrip()
    text = rule_text(rule)
    name = next((name for name, named in ALL_RULES.items() if named == text), "")
    name = "Conway's Life" if name == "Life" else name
    birth, survival = (_as_counts(rule, part) for part in (rule.birth, rule.survival))
    born = f"A dead cell is born with {_counts(birth)}" if rule.birth else "No cell is ever born"
    survives = f"a live one survives with {_counts(survival)}" if rule.survival else "no live one survives"
    sentences = [
        f"The rule is {f'{name}, {text}' if name else text}.",
        f"Every generation, all cells count the live ones among {_neighbours(rule)}.",
        f"{born}, and {survives}.",
    ]
    if rule.arranged:
        sentences.append("For some of those counts, only some arrangements of the neighbours will do.")
    if rule.fixes_centre:
        sentences.append("Each neighbour counts by its weight.")
    if rule.states > 2:
        length = "one generation" if rule.states == 3 else f"{rule.states - 2} generations"
        sentences.append(f"A cell that dies fades for {length}, in which it is not counted and nothing is born there.")
    return " ".join(sentences)


def _as_counts(rule: Rule, part: frozenset[int]) -> frozenset[int]:
    return frozenset(mask.bit_count() for mask in part) if rule.arranged else part


def _neighbours(rule: Rule) -> str:
    if rule.larger:
        itself = ", themselves included" if rule.centre else ""
        shape = rule.weights.name if rule.weights else SHAPES[rule.neighbourhood]
        article = "an" if shape[0] == "a" else "a"
        return f"the {int((rule.grid != 0).sum()):,} in {article} {shape} of range {rule.range} around them{itself}"
    return f"their {rule.most} neighbours"


def _counts(counts: frozenset[int]) -> str:
    runs = intervals(counts)
    if len(runs) > MAX_RUNS:
        return "the counts that the rule lists"
    words = []
    for first, last in runs:
        words += [f"{first} to {last}"] if last > first + 1 else [str(count) for count in range(first, last + 1)]
    return " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
