"""The @TREE section of a .rule file: a decision tree, one node to a line, with the root last."""

import re

import numpy as np

from ferment.models.life.rules.rule import MAX_STATES
from ferment.models.life.rules.tables.table import MAX_BRANCHES, NE, NW, SE, SW, C, E, Line, N, S, TableError, Trees, W
from ferment.util.errors import quoted

INPUTS = {4: (N, W, E, S, C), 8: (NW, NE, SW, SE, N, W, E, S, C)}
HEADINGS = ("num_states", "num_neighbors", "num_nodes")
HEADING = re.compile(rf"(?i)({'|'.join(HEADINGS)})\s*=\s*([0-9]{{1,9}})(?![0-9])\s*(.*)")


def read(lines: list[Line], first_line: int) -> Trees:
    matches = {line: match for line, text in lines[: len(HEADINGS)] if (match := HEADING.fullmatch(text))}
    headings = {match[1].lower(): int(match[2]) for match in matches.values()}
    if len(headings) < len(HEADINGS):
        raise TableError(first_line, f"a tree must begin with {', '.join(f'{name}=' for name in HEADINGS)}.")
    states, neighbours, count = (headings[name] for name in HEADINGS)
    if not 2 <= states <= MAX_STATES or neighbours not in INPUTS:
        raise TableError(first_line, f"num_states must be from 2 to {MAX_STATES}, and num_neighbors 4 or 8.")
    if count * states > MAX_BRANCHES:
        raise TableError(first_line, f"this tree has {count * states:,} branches, and the limit is {MAX_BRANCHES:,}.")
    if count != len(lines) - len(HEADINGS) or not count:
        cause = f"num_nodes is {count:,}, and the tree has {len(lines) - len(HEADINGS):,}"
        raise TableError(lines[-1][0], f"{cause}. The file may be cut short.")

    by_depth: list[list[list[int]]] = [[] for _ in INPUTS[neighbours]]
    numbers: list[dict[int, int]] = [{state: state + 1 for state in range(states)}, *({} for _ in by_depth)]
    for node, (line, text) in enumerate(lines[len(HEADINGS) :]):
        if not re.fullmatch(rf"[0-9]{{1,9}}(\s+[0-9]{{1,9}}){{{states}}}", text):
            raise TableError(line, f"{quoted(text)} is not a node: a depth and {states} numbers.")
        depth, *children = map(int, text.split())
        if not 1 <= depth <= len(by_depth):
            raise TableError(line, f"a node's depth must be from 1 to {len(by_depth)}, not {depth}.")
        if wrong := [child for child in children if child not in numbers[depth - 1]]:
            kind = "state" if depth == 1 else f"node of depth {depth - 1} above this line"
            raise TableError(line, f"{wrong[0]} is no {kind}.")
        numbers[depth][node] = len(by_depth[depth - 1])
        by_depth[depth - 1].append([numbers[depth - 1][child] for child in children])
    if count - 1 not in numbers[-1]:
        raise TableError(lines[-1][0], f"the last node must be the root, of depth {len(by_depth)}.")
    levels = tuple(np.array(nodes, np.int32) for nodes in reversed(by_depth))
    strays = tuple((line, match[3]) for line, match in matches.items() if match[3])
    return Trees(INPUTS[neighbours], levels, (numbers[-1][count - 1],), strays=strays)
