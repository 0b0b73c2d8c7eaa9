"""Reads and checks a model file's header. docs/models.md is its reference."""

import math
import re
from dataclasses import dataclass, field, replace
from typing import Any

import yaml

from ferment.core.document import Entry, as_integer, parse_yaml, read_size
from ferment.core.model.appearance import Ink
from ferment.core.model.fields import Field
from ferment.core.model.parameters import Setting, as_float
from ferment.geometry.grid import Size
from ferment.geometry.topology import Topology
from ferment.models.cellwise import names, statistics
from ferment.models.cellwise.header.colours import read_ink, refuse_bare_colours
from ferment.util.errors import BadInput, printable, quoted, suggest

VERSION = 1
KEYS = (
    *("version", "title", "about", "size", "size_multiple", "topology", "speed"),
    *("fields", "parameters", "phases", "counts"),
)
OPENING = r"(?i)(?:\s|//.*+)*/\*+\s*ferment\b:?"
# As releases from before model files wrote it into snapshots. They reserved fewer names, and had more helpers.
EARLY = re.compile(r'/\* ferment\n\{"title": .*, "phases": \[.*\]\}\n\*/\n')

MAX_ENTRIES = {"fields": 16, "states": 256, "parameters": 64, "phases": 32, "counts": 16}
FIELD_TYPES = {"int": "int32", "float": "float32", "int64": "int64"}
PARAMETER_TYPES = {"float": float, "int": int, "bool": bool}
PARAMETER_LIMITS: dict[type, tuple[Any, Any]] = {float: (-3.4e38, 3.4e38), int: (-(2**31), 2**31 - 1)}
SWITCH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass
class Header:
    length: int  # of the text, up to where the code begins
    lines: int  # the number of its last line
    is_early: bool
    title: str = ""
    about: str = ""
    size: Size | None = None
    size_multiple: int = 1
    topology: Topology = Topology.TORUS
    speed: int | None = None
    fields: tuple[Field, ...] = ()
    inks: dict[tuple[str, str], Ink] = field(default_factory=dict)  # by field and state
    settings: tuple[Setting, ...] = ()
    phases: tuple[str, ...] = ("update",)
    counts: tuple[str, ...] = ()
    entries: dict[str, Entry] = field(default_factory=dict)  # where each key stands
    declared: dict[str, Entry] = field(default_factory=dict)  # and each name that it gives to the code
    constants: dict[str, int] = field(default_factory=dict)  # the states, in capitals

    def declare(self, name: str, entry: Entry) -> None:
        if not names.NAME.fullmatch(name):
            rule = "Use up to 64 letters from a to z, digits and _, and no digit first"
            raise entry.error(f"{quoted(name)} cannot be a name in GLSL. {rule}.")
        if not self.is_early and (why_refused := names.why_refused(name)):
            raise entry.error(f"the name {quoted(name)} {why_refused}. Choose another.")
        if name in self.declared:
            first = self.declared[name].line
            where = "on this line" if first == entry.line else f"here and on line {first}"
            raise entry.error(f"the name {quoted(name)} is used twice, {where}.")
        self.declared[name] = entry


def read_header(text: str, file: str) -> Header:
    source, length = _comment(text, file)
    refuse_bare_colours(source, file)
    try:
        document = parse_yaml(source if source.strip() else "{}", file, VERSION, "a model's header")
    except BadInput as error:
        advice = " Text with any of , : ? [ ] { } needs quotes." if re.search("mapping|flow", str(error)) else ""
        raise BadInput(f"{error}{advice}") from None
    top = document.keys(KEYS)
    header = Header(length, text.count("\n", 0, length) + 1, bool(EARLY.match(text)), entries=top)
    if "fields" not in top or top["fields"].is_list:
        raise top.get("fields", document).error(
            'a model needs "fields", such as "fields: {alive: {states: [no, yes]}}".'
        )
    _read_grid(header)
    header.title = " ".join(printable(top["title"].text).split())[:80] if "title" in top else ""
    header.about = top["about"].text.strip() if "about" in top else ""
    header.fields = tuple(_field(header, entry) for entry in _limited(_members(top["fields"]), top["fields"], 1))
    first = header.fields[0]
    if first.scratch or first.type == "int64":
        cause = "the first field is the one that is drawn and painted, so it cannot be scratch or int64"
        raise header.declared[first.name].error(f"{cause}. Put another first.")
    if entry := top.get("parameters"):
        header.settings = tuple(_setting(header, each) for each in _limited(_members(entry), entry))
    if entry := top.get("phases"):
        header.phases = _functions(header, entry, 1)
    if entry := top.get("counts"):
        header.counts = _functions(header, entry, 0)
    _refuse_like_statistics(header)
    return header


def _comment(text: str, file: str) -> tuple[str, int]:
    """Return the header's YAML, on the lines where it stands, and the offset at which its comment ends."""
    opening = re.match(OPENING, text)
    if not opening:
        raise BadInput(f'{file}, line 1: a model starts with the comment "/* ferment". "ferment new" writes one.')
    before = "\n" * opening[0].count("\n")
    end = text.find("*/", opening.end())
    if end < 0:
        raise BadInput(f'{file}, line {len(before) + 1}: this comment never ends. Close the header with "*/".')
    source = text[opening.end() : end].rstrip("*")
    if not re.search(r"\n[ \t]*[^\s*]", source):  # many editors start each line of a comment with a star
        source = re.sub(r"\n[ \t]*\*", "\n", source)
    return before + "\n".join(line.rstrip() for line in source.lstrip(" \t").split("\n")), end + 2


def _read_grid(header: Header) -> None:
    top = header.entries
    if "size" in top:
        header.size = read_size(top["size"])
    if "size_multiple" in top:
        header.size_multiple = top["size_multiple"].whole(1, 256)
    if "topology" in top:
        header.topology = Topology(top["topology"].one_of((Topology.TORUS, Topology.PLANE)))
    if "speed" in top:
        header.speed = top["speed"].whole(1, 100_000)


def _members(entry: Entry) -> list[Entry]:
    return list(entry.keys(None, with_nulls=True).values())


def _limited(members: list[Entry], entry: Entry, least: int = 0) -> list[Entry]:
    if not least <= len(members) <= MAX_ENTRIES[entry.name]:
        raise entry.error(f"there are {len(members):,} {entry.name}. Give from {least} to {MAX_ENTRIES[entry.name]}.")
    return members


def _keys(entry: Entry, known: tuple[str, ...]) -> dict[str, Entry]:
    """Return a group's keys, and explain the mistake in {help: One, two}, where YAML takes "two" for another key."""
    if isinstance(entry.node, yaml.MappingNode) and entry.node.flow_style:
        for (key, _), (after, value) in zip(entry.node.value, entry.node.value[1:], strict=False):
            if key.value == "help" and (value.value == "" or " " in after.value):
                place = replace(entry, line=key.start_mark.line + 1)
                raise place.error('this help has a comma in it. Put it in quotes, as in help: "One, two."')
    return entry.keys(known)


def _field(header: Header, entry: Entry) -> Field:
    header.declare(entry.name, entry)
    keys = (
        {}
        if entry.is_text or entry.is_list
        else _keys(entry, ("states", "type", "range", "default", "scratch", "help"))
    )
    if ("states" in keys) == ("type" in keys):
        raise entry.error(f"give {entry.name} either states or a type, as in {{states: [a, b]}} or {{type: float}}.")
    declared = Field(entry.name, help=_help(keys), scratch=_switch(keys.get("scratch")))
    if "type" in keys:
        declared = replace(declared, type=FIELD_TYPES[keys["type"].one_of(FIELD_TYPES)])
        if "range" in keys:
            declared = replace(declared, range=_range(keys["range"], declared.limits, whole=False))
    elif "range" in keys:
        raise keys["range"].error(f"{entry.name} has states, and so no range. Leave it out.")
    else:
        declared = replace(declared, states=_states(header, entry.name, keys["states"]))
    if "default" in keys:
        declared = replace(declared, default=_default(keys["default"], declared))
    return declared


def _states(header: Header, name: str, entry: Entry) -> tuple[str, ...]:
    if entry.is_text:
        raise entry.error("states must be a list, as in [dead, alive], or names with colours.")
    members = _limited(entry.items() if entry.is_list else _members(entry), entry, 2)
    states = tuple(member.text if entry.is_list else member.name for member in members)
    for number, (state, member) in enumerate(zip(states, members, strict=True)):
        constant = state.upper() if state.isascii() else state
        if header.constants.get(constant) != number:  # two fields may share a state that has one number in both
            header.declare(constant, member)
            header.constants[constant] = number
        if not entry.is_list and (ink := read_ink(member, is_ground=number == 0)):
            header.inks[name, state] = ink
    return states


def _default(entry: Entry, declared: Field) -> Any:
    constants = [state.upper() for state in declared.states]
    if entry.text.upper() in constants:
        return constants.index(entry.text.upper())
    if constants and not isinstance(as_integer(entry.text), int):
        raise entry.error(f"{declared.name} has no state {quoted(entry.text)}. {suggest(entry.text, declared.states)}")
    return _number(entry, declared.limits, whole=not declared.is_float)


def _setting(header: Header, entry: Entry) -> Setting:
    header.declare(entry.name, entry)
    keys = {"default": entry} if entry.is_text else _keys(entry, ("type", "default", "range", "start", "help"))
    kind = PARAMETER_TYPES[keys["type"].one_of(PARAMETER_TYPES)] if "type" in keys else float
    if "default" in keys and kind is float and keys["default"].text.lower() in SWITCH:
        raise entry.error(f"{entry.name} is a float unless it says otherwise. Write {{type: bool, default: ...}}.")
    least, most = PARAMETER_LIMITS.get(kind, (None, None))
    if "range" in keys and kind is bool:
        raise keys["range"].error(f"{entry.name} is a bool, and so has no range. Leave it out.")
    if "range" in keys:
        least, most = _range(keys["range"], (least, most), whole=kind is int, may_be_equal=True)
    default = False if kind is bool else kind(min(max(0, least), most))
    if "default" in keys and kind is bool:
        default = _switch(replace(keys["default"], name="default"))
    elif "default" in keys:
        default = kind(_number(replace(keys["default"], name=entry.name), (least, most), whole=kind is int))
    return Setting(entry.name, kind, default, _help(keys), "", least, most, _switch(keys.get("start")))


def _functions(header: Header, entry: Entry, least: int) -> tuple[str, ...]:
    members = _limited([entry] if entry.is_text and entry.text else entry.items(), entry, least)
    for member in members:
        if member.text in ("start", "colour", "color") and not header.is_early:
            raise member.error(f"the function {member.text} has another job, and cannot be among the {entry.name}.")
        header.declare(member.text, member)
    return tuple(member.text for member in members)


def _refuse_like_statistics(header: Header) -> None:
    owners = {"density": "every model"}
    made = [(each.name, statistic.name) for each in header.fields for statistic in statistics.declare([each])]
    for owner, statistic in (*made, *zip(header.counts, header.counts, strict=True)):
        if statistic in owners:
            cause = f"the statistic {quoted(statistic)} would be used twice, as {owners[statistic]} has it too"
            raise header.declared[owner].error(f"{cause}. Choose another name.")
        owners[statistic] = owner


def _range(entry: Entry, limits: tuple[Any, Any], *, whole: bool, may_be_equal: bool = False) -> tuple[Any, Any]:
    ends = [_number(end, limits, whole=whole) for end in entry.items()] if entry.is_list else []
    if len(ends) != 2 or ends[0] > ends[1] or (ends[0] == ends[1] and not may_be_equal):
        raise entry.error("a range is two numbers, the smaller first, as in [0, 1].")
    return ends[0], ends[1]


def _number(entry: Entry, limits: tuple[Any, Any], *, whole: bool) -> Any:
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


def _help(keys: dict[str, Entry]) -> str:
    return printable(keys["help"].text.strip()) if "help" in keys else ""


def _switch(entry: Entry | None) -> bool:
    return entry is not None and SWITCH[entry.one_of(SWITCH)]
