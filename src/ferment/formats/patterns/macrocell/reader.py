"""Reads Golly's macrocell format, in which each line is a node of a quadtree, and the last is its root.

A node is either drawn, as 8 x 8 cells, or is a level and four numbers. At level 1 those are states. Above it they are
earlier nodes, which count from 1, or 0 for an empty one.
"""

import re
from collections.abc import Callable
from itertools import compress, islice
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from ferment.formats.patterns.macrocell.quadtree import LEAF_LEVEL, Quadtree, joined
from ferment.formats.patterns.pattern import Pattern, read_generation
from ferment.formats.patterns.rule_lookup import set_rule
from ferment.formats.patterns.runs import Numbers
from ferment.geometry.grid import Cells
from ferment.util.errors import quoted
from ferment.util.memory import require_memory

MAX_LEVEL = 128
NODE_BYTES = 700  # while the file is being read
LEAF_CHUNK = 1 << 14  # drawn leaves that are decoded at a time
HASH_LINE = re.compile(rb"(?m)^[^\S\n]*(#.*)")
NODE_LINE = re.compile(rb"(?m)^[^\S\n]*(?!\[[Mm]2\])([^#\s](?:.*\S)?)")
DRAWN = re.compile(rb"(?:[.*]{0,8}\$){0,7}[.*]{0,8}\$?")
NUMBERED = re.compile(rb"[0-9]{1,12}(?:[ \t]+[0-9]{1,12}){4}")


def read(data: bytes, pattern: Pattern) -> None:
    number, counted = 1, 0
    for match in HASH_LINE.finditer(data):  # these first, so that a rule that cannot run is refused at once
        number, counted = number + data.count(b"\n", counted, match.start()), match.start()
        _read_hash_line(match[1].rstrip().decode(), number, pattern)
    require_memory(data.count(b"\n") * NODE_BYTES, f"{pattern.name}: reading its nodes", "Free some.")
    if not (texts := NODE_LINE.findall(data)):
        return

    def line_of(node: int) -> int:
        return 1 + data.count(b"\n", 0, next(islice(NODE_LINE.finditer(data), node - 1, None)).start())

    def refuse(node: int, cause: str) -> NoReturn:
        raise pattern.error(line_of(node), cause)

    is_drawn, levels, quarters = _parsed(texts, refuse)
    _check_numbers(levels, quarters, refuse)
    leaves = _drawn_leaves(list(compress(texts, is_drawn[1:])))
    quarters[levels == 1] = pattern.decode_states(quarters[levels == 1].astype(np.uint8))
    if _has_stray_nodes(is_drawn, levels, quarters, leaves):
        pattern.left_out = "the nodes that are no part of its last one"
        cause = "some nodes are no part of the last one, and are left out. The file seems to be cut short."
        pattern.warn(line_of(len(texts)), cause)
    tree = _quadtree(is_drawn, levels, quarters, leaves)
    if tree.population:
        half = 1 << (int(levels[-1]) - 1)
        pattern.position = -half, 1 - half  # the root's south-east quadrant starts at (0, 1)
        pattern.parts.append(tree)


def _read_hash_line(line: str, number: int, pattern: Pattern) -> None:
    value = line[2:].strip()
    if line.startswith("#FRAME"):
        raise pattern.error(number, "this is a timeline. Save one generation of it from Golly.")
    if line.startswith("#R"):
        set_rule(pattern, value, number)
    elif line.startswith("#G"):
        if (generation := read_generation(value)) is None:
            raise pattern.error(number, f"{quoted(value)} is not a generation from 0 to 2^63.")
        pattern.generation = generation
    else:
        pattern.add_comment(line)


def _parsed(texts: list[bytes], refuse: Callable[[int, str], NoReturn]) -> tuple[NDArray[np.bool_], Numbers, Numbers]:
    """For each node, with an empty node 0 first: whether it is drawn, its level, and its four numbers."""
    is_drawn = np.array([False, *(text[0] in b".*$" for text in texts)])
    for node, text in enumerate(texts, 1):
        if not (NUMBERED.fullmatch(text) or DRAWN.fullmatch(text)):
            leaf, other = 'a leaf: up to 8 rows of up to 8 of "." and "*"', "a node: a level and four numbers"
            refuse(node, f"{quoted(text.decode())} is not {leaf if is_drawn[node] else other}.")
    numbers = np.zeros((len(is_drawn), 5), np.int64)
    numbers[is_drawn, 0] = LEAF_LEVEL
    written = b" ".join([b"0 0 0 0 0", *compress(texts, ~is_drawn[1:])])
    numbers[~is_drawn] = np.fromstring(written, np.int64, sep=" ").reshape(-1, 5)
    return is_drawn, numbers[:, 0], numbers[:, 1:]


def _check_numbers(levels: Numbers, quarters: Numbers, refuse: Callable[[int, str], NoReturn]) -> None:
    largest = quarters.max(axis=1)
    is_defined = largest < np.arange(len(levels))
    fitting = (quarters == 0) | (levels.take(quarters, mode="clip") == levels[:, None] - 1)
    faults = {
        "a node's level must be from 1 to {most}, not {level}.": (levels < 1) | (levels > MAX_LEVEL),
        "{largest} is not a state: they end at 255.": (levels == 1) & (largest > 255),
        "node {largest} is not defined yet.": (levels > 1) & ~is_defined,
        "a node of level {level} must be made of nodes of level {below}.": (levels > 1) & ~fitting.all(axis=1),
    }
    for node in np.any(list(faults.values()), axis=0).nonzero()[0][1:].tolist():  # node 0 has no level
        cause = next(cause for cause, holds in faults.items() if holds[node])
        refuse(node, cause.format(most=MAX_LEVEL, level=levels[node], below=levels[node] - 1, largest=largest[node]))


def _drawn_leaves(texts: list[bytes]) -> Cells:
    leaves = np.zeros((len(texts), 8, 8), np.uint8)
    for start in range(0, len(texts), LEAF_CHUNK):
        chars = np.frombuffer(b"\n".join([b"", *texts[start : start + LEAF_CHUNK]]), np.uint8)
        starts_leaf = chars == ord("\n")
        starts_row = starts_leaf | (chars == ord("$"))
        live = np.flatnonzero(chars == ord("*"))
        rows_so_far = starts_row.cumsum() - 1
        leaf, row = starts_leaf.cumsum()[live] - 1, rows_so_far[live]
        leaves[start + leaf, row - rows_so_far[starts_leaf][leaf], live - np.flatnonzero(starts_row)[row] - 1] = 1
    return leaves


def _has_stray_nodes(is_drawn: NDArray[np.bool_], levels: Numbers, quarters: Numbers, leaves: Cells) -> bool:
    """Whether any node but the last holds cells and is no other node's child."""
    has_cells = (levels == 1) & quarters.any(axis=1)
    has_cells[is_drawn] = leaves.any(axis=(1, 2))
    for level in range(2, levels.max() + 1):
        nodes = (levels == level) & ~is_drawn
        has_cells[nodes] = has_cells[quarters[nodes]].any(axis=1)
    has_cells[quarters[levels > 1]] = False
    return bool(has_cells[:-1].any())


def _quadtree(is_drawn: NDArray[np.bool_], levels: Numbers, quarters: Numbers, drawn: Cells) -> Quadtree:
    """Number each level's nodes afresh, and spell out those up to the size of a leaf."""
    top = int(levels[-1])
    numbers = np.zeros(len(levels), np.int64)  # within its level
    cells = np.arange(256, dtype=np.uint8).reshape(-1, 1, 1)  # the states are the nodes of level 0
    children = {}
    for level in range(1, top + 1):
        nodes = np.flatnonzero((levels == level) & ~is_drawn)
        numbers[nodes] = np.arange(1, len(nodes) + 1)
        own = np.pad(quarters[nodes] if level == 1 else numbers[quarters[nodes]], ((1, 0), (0, 0)))
        if level > LEAF_LEVEL:
            children[level] = own
        else:
            cells = joined(cells, own)
        if level == LEAF_LEVEL:
            numbers[is_drawn] = len(cells) + np.arange(len(drawn))
            cells = np.concatenate([cells, drawn])
    margin = (0, (1 << LEAF_LEVEL) - cells.shape[1])  # which only a root that is smaller than a leaf needs
    return Quadtree.of(np.pad(cells, ((0, 0), margin, margin)), children, max(top, LEAF_LEVEL), int(numbers[-1]))
