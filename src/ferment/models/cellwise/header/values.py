"""Reads the small values that several parts of a header have: lists, numbers, ranges, switches and help."""

import math
from dataclasses import replace
from typing import Any

import yaml

from ferment.core.document import Entry
from ferment.core.model.parameters import as_float
from ferment.util.errors import printable, quoted

MAX_ENTRIES = {
    **{"fields": 16, "states": 256, "parameters": 64, "choices": 256, "inputs": 8},
    **{"phases": 32, "counts": 16, "kernels": 8, "brushes": 16},
}
SWITCH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def members_of(entry: Entry) -> list[Entry]:
    return list(entry.keys(None, with_nulls=True).values())


def limited(members: list[Entry], entry: Entry, least: int = 0) -> list[Entry]:
    if not least <= len(members) <= MAX_ENTRIES[entry.name]:
        raise entry.error(f"there are {len(members):,} {entry.name}. Give from {least} to {MAX_ENTRIES[entry.name]}.")
    return members


def keys_of(entry: Entry, known: tuple[str, ...]) -> dict[str, Entry]:
    """Return a group's keys, and explain the mistake in {help: One, two}, where YAML takes "two" for another key."""
    if isinstance(entry.node, yaml.MappingNode) and entry.node.flow_style:
        for (key, _), (after, value) in zip(entry.node.value, entry.node.value[1:], strict=False):
            if key.value == "help" and (value.value == "" or " " in after.value):
                place = replace(entry, line=key.start_mark.line + 1)
                raise place.error('this help has a comma in it. Put it in quotes, as in help: "One, two."')
    return entry.keys(known)


def read_range(entry: Entry, limits: tuple[Any, Any], *, whole: bool, may_be_equal: bool = False) -> tuple[Any, Any]:
    ends = [read_number(end, limits, whole=whole) for end in entry.items()] if entry.is_list else []
    if len(ends) != 2 or ends[0] > ends[1] or (ends[0] == ends[1] and not may_be_equal):
        raise entry.error("a range is two numbers, the smaller first, as in [0, 1].")
    return ends[0], ends[1]


def read_number(entry: Entry, limits: tuple[Any, Any], *, whole: bool) -> Any:
    if whole:
        return entry.whole(*limits)
    try:
        number = as_float(entry.text)
    except ValueError:
        number = math.nan
    if not limits[0] <= number <= limits[1]:
        allowed = "a number from {:g} to {:g}".format(*limits)
        raise entry.error(f"{entry.name} must be {allowed}, not {quoted(entry.text)}.")
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def read_help(keys: dict[str, Entry]) -> str:
    return printable(keys["help"].text.strip()) if "help" in keys else ""


def read_switch(entry: Entry | None) -> bool:
    return entry is not None and SWITCH[entry.one_of(SWITCH)]
