"""Golly's suffix for bounded grids, as in B3/S23:T30,20."""

import re
from typing import NamedTuple

from ferment.core.errors import BadSetting, quoted
from ferment.core.grid import Size, Topology
from ferment.core.shelf import Named
from ferment.models.life.tables.finding import SUFFIX as SUFFIX_OF_TABLES
from ferment.models.life.tables.rule_file import is_rule_file

SIDE = r"([0-9]{1,12})(\*?(?:[+-][0-9]+)?\*?)"
SUFFIX = re.compile(rf"([TPKCS]){SIDE}(?:,{SIDE})?")
SURFACES = {"K": "a Klein bottle", "C": "a cross-surface", "S": "a sphere"}


class Bounds(NamedTuple):
    text: str
    size: Size  # a side of 0 is unbounded
    topology: Topology | None  # None for a surface that Ferment cannot run
    surface: str


def top_left(size: Size) -> tuple[int, int]:
    """Where Golly puts a bounded grid's first cell."""
    return -(size.width // 2), -(size.height // 2)


def bounds_text(topology: Topology, size: Size) -> str:
    return f":{topology[0].upper()}{size.width},{size.height}"


def split_bounds(rule: str) -> tuple[str, Bounds | None]:
    if isinstance(rule, Named) or is_rule_file(rule) or rule.lower().endswith(SUFFIX_OF_TABLES):
        return rule, None
    name, colon, suffix = rule.partition(":")
    if not colon:
        return rule.strip(), None
    match = SUFFIX.fullmatch("".join(suffix.upper().split()))
    if not match:
        raise BadSetting(f"rule {quoted(rule)}: the bounds are not like :T30,20 or :P30,20.", "rule")
    letter = match[1]
    size = Size(int(match[2]), int(match[4] or match[2]))
    if not any(size):
        return name.strip(), None
    if letter in SURFACES:
        surface = SURFACES[letter]
    elif match[3] or match[5]:
        surface = "a shifted torus" if letter == "T" else "a shifted plane"
    elif not all(size):
        surface = "a tube" if letter == "T" else "an endless strip"
    else:
        topology = Topology.TORUS if letter == "T" else Topology.PLANE
        return name.strip(), Bounds(bounds_text(topology, size), size, topology, f"a {topology}")
    return name.strip(), Bounds(f":{match[0]}", size, None, surface)
