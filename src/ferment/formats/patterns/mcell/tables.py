"""Writes the sections of Golly's rule files that stand for MCell's rules. Golly can run these tables too."""

from collections.abc import Callable, Sequence
from string import ascii_lowercase

from ferment.models.life.rules.rule import Rule


def sum_tree(weights: Sequence[Sequence[int]], next_state: Callable[[int, int], int]) -> str:
    """Return the @TREE of a rule that depends on a cell's state and on a sum over its neighbours.

    `weights` is what each neighbour adds in each state, in the order in which a tree asks about them.
    """
    states = len(weights[0])
    sums = [{0}]  # that can have come about before each neighbour, and after the last
    for own in weights:
        sums.append({total + weight for total in sums[-1] for weight in set(own)})
    nodes: dict[tuple[int, ...], int] = {}  # equal ones are written once

    def node(*numbers: int) -> int:
        return nodes.setdefault(numbers, len(nodes))

    below = {total: node(1, *(next_state(state, total) for state in range(states))) for total in sorted(sums.pop())}
    for depth, own in enumerate(reversed(weights), 2):
        below = {total: node(depth, *(below[total + weight] for weight in own)) for total in sorted(sums.pop())}
    head = ["@TREE", f"num_states={states}", f"num_neighbors={len(weights)}", f"num_nodes={len(nodes)}"]
    return _text([*head, *(" ".join(map(str, numbers)) for numbers in nodes)])


def cyclic_table(states: int, neighbours: int, threshold: int) -> str:
    others = ascii_lowercase[: max(0, neighbours - threshold)]
    lines = _head(states, "Moore" if neighbours == 8 else "vonNeumann")
    lines += [f"var {name}={{{','.join(map(str, range(states)))}}}" for name in others]
    for state in range(states if threshold <= neighbours else 0):
        following = str((state + 1) % states)
        lines.append(",".join([str(state), *[following] * threshold, *others, following]))
    return _text(lines)


def counting_table(rule: Rule) -> str:
    """Return the @TABLE of a rule of two states that counts its eight neighbours."""
    lines = _head(2, "Moore")
    for state, counts in enumerate((rule.birth, rule.survival)):
        lines += [f"{state}{'1' * count}{'0' * (8 - count)}{count in counts:d}" for count in range(9)]
    return _text(lines)


def _head(states: int, neighbourhood: str) -> list[str]:
    return ["@TABLE", f"n_states:{states}", f"neighborhood:{neighbourhood}", "symmetries:permute"]


def _text(lines: list[str]) -> str:
    return "\n".join(lines) + "\n"
