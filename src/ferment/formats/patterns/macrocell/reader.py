"""Golly's macrocell format: a quadtree with shared nodes. It is measured without being expanded."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, reduce

import numpy as np

from ferment.formats.patterns.pattern import Pattern, read_generation
from ferment.formats.patterns.rule_lookup import set_rule
from ferment.geometry.grid import NOWHERE, Block, Box, Cells
from ferment.geometry.pages import PAGE_LEVEL
from ferment.util.errors import quoted
from ferment.util.text import lines

MAX_LEVEL = 128
BLOCK_LEVEL = 9  # nodes of 512 cells a side are expanded one at a time
SMALL_LEVEL = 6
CORNERS = (0, 0), (1, 0), (0, 1), (1, 1)


@dataclass(frozen=True, eq=False, slots=True)
class Node:
    level: int  # it is 2^level cells a side
    box: Box
    population: int
    highest_state: int
    children: tuple["Node | None", ...] = ()
    cells: Cells | None = None  # of a leaf
    squares: int = 1  # of a page's size, that hold anything

    @property
    def least_pages(self) -> int:
        return self.squares // 2  # they lie one row off the pages, so two may share one

    def blocks(self) -> Iterator[Block]:
        def draw(node: Node) -> Cells:
            if node.cells is not None:
                return node.cells
            cells = np.zeros((1 << node.level,) * 2, np.uint8)
            for child, x, y in node.placed_children():
                cells[Box(x, y, 1 << child.level, 1 << child.level).slices] = expand(child)
            return cells

        # Apart, or the many small nodes would push out the large ones, which are the dearest to draw again.
        small = lru_cache(maxsize=1 << 15)(draw)
        large = lru_cache(maxsize=512)(draw)

        def expand(node: Node) -> Cells:
            return small(node) if node.level <= SMALL_LEVEL else large(node)

        def walk(node: Node, left: int, top: int) -> Iterator[Block]:
            if node.level <= BLOCK_LEVEL:
                yield Block(left + node.box.x, top + node.box.y, expand(node)[node.box.slices])
            else:
                for child, x, y in node.placed_children():
                    yield from walk(child, left + x, top + y)

        return walk(self, 0, 0)

    def placed_children(self) -> Iterator[tuple["Node", int, int]]:
        for child, (x, y) in zip(self.children, CORNERS, strict=True):
            if child and child.population:
                yield child, x << child.level, y << child.level


def read(data: bytes, pattern: Pattern) -> None:
    nodes: list[Node | None] = [None]
    for number, _, raw in lines(data):  # these first, as the rule says what the states mean
        if raw.startswith(b"#"):
            _read_hash_line(raw.decode(), number, pattern)
    for number, _, raw in lines(data):
        line = raw.decode()
        if line[:1] in (".", "*", "$"):
            nodes.append(_drawn_leaf(line, number, pattern))
        elif not line.upper().startswith(("[M2]", "#")):
            nodes.append(_numbered_node(line, number, nodes, pattern))
    used = {child for node in nodes if node for child in node.children}
    if any(node and node.population and node not in used for node in nodes[:-1]):
        pattern.left_out = "the nodes that are no part of its last one"
        pattern.warn(
            number, "some nodes are no part of the last one, and are left out. The file seems to be cut short."
        )
    if (root := nodes[-1]) and root.population:
        half = 1 << (root.level - 1)
        pattern.position = -half, 1 - half  # the root's south-east quadrant starts at (0, 1)
        pattern.parts.append(root)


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


def _leaf(cells: Cells) -> Node:
    return Node(
        len(cells).bit_length() - 1, Box.around(cells), int(np.count_nonzero(cells)), int(cells.max()), cells=cells
    )


def _drawn_leaf(line: str, number: int, pattern: Pattern) -> Node:
    rows = line.removesuffix("$").split("$")
    if len(rows) > 8 or not all(re.fullmatch(r"[.*]{0,8}", row) for row in rows):
        raise pattern.error(number, f'{quoted(line)} is not a leaf: up to 8 rows of up to 8 of "." and "*".')
    chars = np.frombuffer("".join(row.ljust(8) for row in rows).ljust(64).encode(), np.uint8)
    return _leaf((chars == ord("*")).astype(np.uint8).reshape(8, 8))


def _numbered_node(line: str, number: int, nodes: list[Node | None], pattern: Pattern) -> Node:
    if not re.fullmatch(r"[0-9]{1,12}([ \t]+[0-9]{1,12}){4}", line):
        raise pattern.error(number, f"{quoted(line)} is not a node: a level and four numbers.")
    level, *quarters = map(int, line.split())
    if not 1 <= level <= MAX_LEVEL:
        raise pattern.error(number, f"a node's level must be from 1 to {MAX_LEVEL}, not {level}.")
    if level == 1:
        if max(quarters) > 255:
            raise pattern.error(number, f"{max(quarters)} is not a state: they end at 255.")
        return _leaf(pattern.decode_states(np.array(quarters, np.uint8)).reshape(2, 2))
    if max(quarters) >= len(nodes):
        raise pattern.error(number, f"node {max(quarters)} is not defined yet.")
    children = tuple(nodes[index] for index in quarters)
    if any(child and child.level != level - 1 for child in children):
        raise pattern.error(number, f"a node of level {level} must be made of nodes of level {level - 1}.")
    placed = list(Node(level, NOWHERE, 0, 0, children).placed_children())
    box = reduce(Box.union, (child.box.moved(x, y) for child, x, y in placed), NOWHERE)
    population = sum(c.population for c, _, _ in placed)
    highest = max((c.highest_state for c, _, _ in placed), default=0)
    squares = sum(c.squares for c, _, _ in placed) if level > PAGE_LEVEL else 1
    return Node(level, box, population, highest, children, squares=squares)
