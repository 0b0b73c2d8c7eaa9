"""Golly's suffix for bounded grids, as in B3/S23:T30,20."""

import math
import re
from typing import Any, NamedTuple

from ferment.core.search_path import Named
from ferment.geometry.grid import Size
from ferment.geometry.topology import Topology, joined
from ferment.models.life.parameters import LifeParameters
from ferment.models.life.rules.rule import Rule
from ferment.models.life.rules.tables.finding import names_a_file
from ferment.models.life.rules.tables.rule_file import is_rule_file
from ferment.util.errors import BadSetting, quoted

SIDE = r"([0-9]{1,12})(\*?)([+-][0-9]{1,12})?(\*?)"
SUFFIX = re.compile(rf"([TPKCS])(?:{SIDE}(?:,{SIDE}|,)?)?")
LETTERS = {"torus": "T", "tube": "T", "plane": "P", "strip": "P", "klein": "K", "cross": "C", "sphere": "S"}
# The comment by which a file keeps a grid that `size_in_golly` would enlarge.
EXACT_BOUNDS = "#C Ferment runs this grid at its stated size. Golly raises each side to twice the range."


class Bounds(NamedTuple):
    text: str
    size: Size  # a side of 0 is unbounded
    topology: Topology | None  # None if there is no such surface
    fault: str = ""  # and why not


def top_left(size: Size) -> tuple[int, int]:
    """Where Golly puts a bounded grid's first cell."""
    return -(size.width // 2), -(size.height // 2)


def bounded_size(topology: Topology, size: Size) -> Size:
    """Return the size as Golly writes it, with 0 for a side that is endless."""
    if not topology.is_tube:
        return size
    return size._replace(height=0) if topology.axis else size._replace(width=0)


def bounds_text(topology: Topology, size: Size) -> str:
    sides = [str(side) for side in bounded_size(topology, size)]
    if topology.kind == "klein":
        sides[topology.axis] += "*"
    if topology.shift:
        sides[topology.axis] += f"{topology.shift:+}"
    return f":{LETTERS[topology.kind]}{sides[0] if topology.kind == 'sphere' else ','.join(sides)}"


def size_in_golly(size: Size, topology: Topology | None, parameters: Any) -> Size:
    """Return the size that Golly would run. Under Larger than Life it raises each side to twice the range."""
    rule = parameters.parsed_rule if isinstance(parameters, LifeParameters) else None
    if isinstance(rule, Rule) and rule.larger and topology in (Topology.TORUS, Topology.PLANE):
        return Size(*(max(side, 2 * rule.range) for side in size))
    return size


def split_bounds(rule: str) -> tuple[str, Bounds | None]:
    """Split a text such as B3/S23:T30,20 into the rule and its bounds, which may be None."""
    if isinstance(rule, Named) or is_rule_file(rule) or names_a_file(rule):
        return rule, None
    name, colon, suffix = rule.rpartition(":")
    if not names_a_file(name):  # a path may have colons of its own, as after a drive's letter
        name, colon, suffix = rule.partition(":")
    if not colon:
        return rule.strip(), None
    match = SUFFIX.fullmatch("".join(suffix.upper().split()))
    if not match:
        raise BadSetting(f"rule {quoted(rule)}: the bounds are not like :T30,20 or :P30,20.", "rule")
    size = Size(int(match[2] or 0), int(match[6] or match[2] or 0))
    if not any(size):
        return name.strip(), None
    twists = [bool(match[3] or match[5]), bool(match[7] or match[9])]
    shifts = [int(match[4] or 0), int(match[8] or 0)]
    if fault := _fault(match[1], size, twists, shifts):
        return name.strip(), Bounds(f":{match[0]}", size, None, fault)
    topology = _topology(match[1], size, twists, _within_sides(shifts, size))
    return name.strip(), Bounds(bounds_text(topology, size), size, topology)


def _within_sides(shifts: list[int], size: Size) -> list[int]:
    """As in Golly, a shift is taken modulo its side, and keeps its sign."""
    return [side and int(math.fmod(shift, side)) for shift, side in zip(shifts, size, strict=True)]


def _fault(letter: str, size: Size, twists: list[bool], shifts: list[int]) -> str:
    twisted = 0 if twists[0] else 1
    faults = {
        "only a torus or a plane can have an endless side": letter in "KCS" and not all(size),
        "a sphere must be square": letter == "S" and size.width != size.height,
        "only a Klein bottle takes a *": any(twists) and letter != "K",
        "a Klein bottle has one twist, and with two it is a cross-surface, :C": all(twists),
        "only a torus or a Klein bottle with both sides can be shifted": any(shifts)
        and (letter in "PCS" or not all(size)),
        "only one side can be shifted": all(_within_sides(shifts, size)),
        "a Klein bottle's shift must be on the side with the *": letter == "K" and bool(shifts[1 - twisted]),
    }
    return next((fault for fault, holds in faults.items() if holds), "")


def _topology(letter: str, size: Size, twists: list[bool], shifts: list[int]) -> Topology:
    if not all(size):
        return joined("tube" if letter == "T" else "strip", size.index(0))
    if letter == "K":  # as in Golly, the sides are twisted unless it says, and an odd length has no shift
        axis = 0 if twists[0] else 1
        return joined("klein", axis, 0 if size[axis] % 2 else shifts[axis])
    if letter == "T":
        axis = 0 if shifts[0] else 1
        return joined("torus", axis, shifts[axis])
    return Topology({"P": "plane", "C": "cross-surface", "S": "sphere"}[letter])
