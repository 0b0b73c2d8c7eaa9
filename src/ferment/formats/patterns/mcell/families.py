"""MCell's families of rules, each turned into what Ferment can run: a rule's text, a rule table or a model file.

The meaning of each is that of MCell's own engine.
"""

import hashlib
import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from ferment.formats.patterns.mcell.tables import cyclic_table, sum_tree
from ferment.models.cellwise.model import SUFFIX
from ferment.models.life.rules import hensel
from ferment.models.life.rules.notation import rule_text
from ferment.models.life.rules.rule import MAX_STATES, Rule
from ferment.models.life.rules.tables.nodes import INPUTS
from ferment.util.errors import BadInput, at, quoted

LONGEST_RULE = 1 << 14  # a table of 256 states takes 10,000 characters at most
COMPASS = ("NW", "NN", "NE", "WW", "EE", "SW", "SS", "SE")  # in the order of hensel.AROUND
MAX_WEIGHT = 99
MAX_WEIGHTED_SUM = 256  # Weighted Life passes over larger ones
MAX_WEIGHTED_STATES = 16
MAX_CYCLIC_RANGE = 10
COUNTS = 10  # in a row of a rules table: 0 to 9 firing cells


class Board(NamedTuple):
    """What a translation must know of the file, besides its rule."""

    highest_state: int
    has_edges: bool


class Translation(NamedTuple):
    rule: str  # as a pattern's header would name it
    table: str = ""  # the text of the table, if it names one
    last_state: int = MAX_STATES - 1  # MCell treats cells in any higher state like this one


def vote(text: str, board: Board) -> Translation:
    """The digits are the counts, among all nine cells, at which a cell is alive next."""
    if not re.fullmatch("[0-9,/]*", text):
        raise BadInput("a rule of Vote is a list of digits, such as 46789.")
    counts = {int(digit) for digit in re.findall("[0-9]", text)}
    return Translation(rule_text(Rule(frozenset(counts - {9}), frozenset(n - 1 for n in counts - {0}))), last_state=1)


def weighted_life(text: str, board: Board) -> Translation:
    """The sum depends only on which neighbours are alive, so this is a rule of arrangements."""
    items = _items(text, ",", (*COMPASS, "ME", "HI", "RS", "RB"))
    weights = [_single(items, name, 1) for name in COMPASS]
    states = max(2, _within(_single(items, "HI", 0), "HI", 0, MAX_STATES))
    sums = [sum(weight for bit, weight in enumerate(weights) if mask >> bit & 1) for mask in range(256)]

    def arrangements(name: str, own_weight: int, least: int) -> frozenset[int]:
        listed = {each for each in items.get(name, []) if least <= each <= MAX_WEIGHTED_SUM}
        return frozenset(mask for mask, total in enumerate(sums) if max(0, total + own_weight) in listed)

    rule = Rule(arrangements("RB", 0, 1), arrangements("RS", _single(items, "ME", 0), 0), states=states, arranged=True)
    return Translation(rule_text(rule.simplest()), last_state=states - 1)


def weighted_generations(text: str, board: Board) -> Translation:
    """A neighbour counts for the weight of its place times the weight of its state."""
    items = _items(re.sub(r"(?i)\AWeightedGen,?", "", text), ",", ("C", "SW", "PW", "RS", "RB"))
    states = _within(_single(items, "C", 2), "C", 2, MAX_WEIGHTED_STATES)
    of_states = _weights(items, "SW", states, default=0)
    of_places = dict(zip(hensel.AROUND, _weights(items, "PW", len(hensel.AROUND), default=1), strict=True))
    lives_on = [set(items.get(name, [])) for name in ("RB", "RS")]

    def next_state(state: int, total: int) -> int:
        if state < 2 and total in lives_on[state]:
            return 1
        return (state + 1) % states if state else 0

    weights = [[of_places[place] * weight for weight in of_states] for place in INPUTS[8][:-1]]
    return _as_table("WeightedGen", text, sum_tree(weights, next_state))


def rules_table(text: str, board: Board) -> Translation:
    """Three settings, and then for each state what it becomes at each count of firing cells."""
    if not re.fullmatch(r"[0-9]{1,3}(,[0-9]{1,3}){2,},?", text):
        raise BadInput("a rules table is a list of numbers, such as 1,0,0,0,0,0,1.")
    neighbourhood, counts_itself, odd_states_fire, *entries = map(int, re.findall("[0-9]+", text))
    entries[:1] = [0]  # MCell lets nothing be born in empty space
    states = 1 + max(1, *entries, (len(entries) - 1) // COUNTS, board.highest_state)
    if states > MAX_STATES:
        raise BadInput(f"it needs {states:,} states, and the limit is {MAX_STATES}.")
    entries += [0] * (states * COUNTS - len(entries))
    fires = [state % 2 if odd_states_fire == 1 else int(state == 1) for state in range(states)]

    def next_state(state: int, count: int) -> int:
        return entries[state * COUNTS + count + (counts_itself == 1) * fires[state]]

    return _as_table("MCell-table", text, sum_tree([fires] * (4 if neighbourhood == 2 else 8), next_state))


def cyclic(text: str, board: Board) -> Translation:
    """A cell takes the next state once T neighbours have it. With GH, only state 0 waits for that."""
    items = _items(text, "/", ("R", "T", "C", "NM", "NN", "GH"))
    reach = _within(_single(items, "R", 1), "R", 1, MAX_CYCLIC_RANGE)
    square = (2 * reach + 1) ** 2 - 1
    threshold = _within(_single(items, "T", 3), "T", 1, square)
    states = _within(_single(items, "C", 3), "C", 2, MAX_STATES)
    shape, neighbours = ("NN", 2 * reach * (reach + 1)) if "NN" in items else ("NM", square)
    name = f"cyclic-R{reach}-T{threshold}-C{states}-{shape}"
    if "GH" in items:  # Greenberg and Hastings's model is Larger than Life in which nothing survives
        births = f"{threshold}-{neighbours}" if threshold <= neighbours else ""
        return Translation(f"R{reach},C{states},S,B{births},{shape}", last_state=states - 1)
    if reach > 1 or board.has_edges:  # a table would count what lies beyond an edge as state 0, and MCell does not
        return Translation(name + SUFFIX)
    return Translation(
        name, f"@RULE {name}\n\nMCell's cyclic rule {text}.\n\n{cyclic_table(states, neighbours, threshold)}"
    )


Family = Callable[[str, Board], Translation]
FAMILIES: dict[str, Family] = {  # by the name after #GAME, in lower case and with only its letters
    "vote": vote,
    "voteforlife": vote,
    "weightedlife": weighted_life,
    "weightedgenerations": weighted_generations,
    "rulestable": rules_table,
    "ruletable": rules_table,
    "cyclic": cyclic,
    "cyclicca": cyclic,
}


def translate(family: Family, text: str, board: Board) -> Translation:
    text = "".join(text.split())
    with at(f"rule {quoted(text)}"):
        if len(text) > LONGEST_RULE:
            raise BadInput(f"a rule can have at most {LONGEST_RULE:,} characters.")
        return family(text, board)


def _as_table(kind: str, text: str, tree: str) -> Translation:
    name = f"{kind}-{hashlib.sha256(tree.encode()).hexdigest()[:6]}"
    return Translation(name, f"@RULE {name}\n\nA rule from MCell.\n\n{text}\n\n{tree}")


def _items(text: str, separator: str, names: Collection[str]) -> dict[str, list[int]]:
    """The numbers after each name, as in RS4;5. A name may stand more than once."""
    items: dict[str, list[int]] = {}
    for item in filter(None, text.split(separator)):
        match = re.fullmatch(r"([A-Z]+)((?:[-+]?[0-9]{1,9}(?:;|$))*)", item.upper())
        if not match or match[1] not in names:
            raise BadInput(f"{quoted(item)} is not one of {', '.join(names)} with its number.")
        items.setdefault(match[1], []).extend(map(int, filter(None, match[2].split(";"))))
    return items


def _single(items: dict[str, list[int]], name: str, default: int) -> int:
    if items.get(name) == []:
        raise BadInput(f"{name} needs a number.")
    return items.get(name, [default])[-1]


def _weights(items: dict[str, list[int]], name: str, count: int, default: int) -> Sequence[int]:
    weights = items.get(name, [default] * count)
    if len(weights) < count:
        raise BadInput(f"{name} needs {count} weights, and has {len(weights)}.")
    return [_within(weight, f"a weight of {name}", -MAX_WEIGHT, MAX_WEIGHT) for weight in weights[:count]]


def _within(value: int, name: str, least: int, most: int) -> int:
    if not least <= value <= most:
        raise BadInput(f"{name} must be from {least} to {most}, not {value}.")
    return value
