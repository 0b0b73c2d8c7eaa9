"""Reads a header's `fields`."""

from dataclasses import replace
from typing import Any

from ferment.core.document import Entry, as_integer
from ferment.core.model.colour_maps import find_colour_map
from ferment.core.model.fields import Field
from ferment.models.cellwise.header.colours import read_ink
from ferment.models.cellwise.header.header import Header
from ferment.models.cellwise.header.values import (
    keys_of,
    limited,
    members_of,
    read_help,
    read_number,
    read_range,
    read_switch,
)
from ferment.util.errors import quoted, suggest

KEYS = ("states", "type", "length", "range", "palette", "default", "scratch", "help")
NUMBER_TYPES = {"int": "int32", "float": "float32", "int64": "int64"}
VECTOR_LENGTHS = {"vec2": 2, "vec3": 3, "vec4": 4}
MAX_WORDS = 31  # Every driver can draw to eight textures of four words, and one word is Ferment's.


def read_fields(header: Header, entry: Entry) -> tuple[Field, ...]:
    fields = tuple(_field(header, each) for each in limited(members_of(entry), entry, 1))
    first = fields[0]
    if first.scratch or first.type == "int64" or first.is_array:
        cause = "the first field is the one that is drawn and painted, so it cannot be scratch, int64 or an array"
        raise header.declared[first.name].error(f"{cause}. Put another first.")
    words = 0
    for field in fields:
        words += field.cell_words
        if words > MAX_WORDS:
            cause = f"with {field.name}, a cell holds {words} numbers, and the limit is {MAX_WORDS}"
            raise header.declared[field.name].error(f"{cause}. Use fewer fields, or shorter ones.")
    return fields


def _field(header: Header, entry: Entry) -> Field:
    header.declare(entry.name, entry)
    keys = {} if entry.is_text or entry.is_list else keys_of(entry, KEYS)
    if ("states" in keys) == ("type" in keys):
        raise entry.error(f"give {entry.name} either states or a type, as in {{states: [a, b]}} or {{type: float}}.")
    declared = Field(entry.name, help=read_help(keys), scratch=read_switch(keys.get("scratch")))
    if "type" in keys:
        declared = _amount(declared, keys)
    else:
        for key in keys.keys() & {"range", "length", "palette"}:
            raise keys[key].error(f"{entry.name} has states, and so no {key}. Leave it out.")
        declared = replace(declared, states=_states(header, entry.name, keys["states"]))
    if "default" in keys:
        declared = replace(declared, default=_default(keys["default"], declared))
    return declared


def _amount(declared: Field, keys: dict[str, Entry]) -> Field:
    kind = keys["type"].one_of((*NUMBER_TYPES, *VECTOR_LENGTHS))
    if kind in VECTOR_LENGTHS:
        declared = replace(declared, type="float32", length=VECTOR_LENGTHS[kind], is_vector=True)
    else:
        declared = replace(declared, type=NUMBER_TYPES[kind])
    if "length" in keys:
        if kind not in ("float", "int"):
            raise keys["length"].error(f"{declared.name} is {kind}, and only float and int make arrays.")
        declared = replace(declared, length=keys["length"].whole(1, MAX_WORDS))
    if "range" in keys:
        declared = replace(declared, range=read_range(keys["range"], declared.limits, whole=False))
    if "palette" in keys:
        declared = replace(declared, palette=keys["palette"].read(find_colour_map))
    return declared


def _states(header: Header, name: str, entry: Entry) -> tuple[str, ...]:
    if entry.is_text:
        raise entry.error("states must be a list, as in [dead, alive], or names with colours.")
    members = limited(entry.items() if entry.is_list else members_of(entry), entry, 2)
    states = tuple(member.text if entry.is_list else member.name for member in members)
    for number, (state, member) in enumerate(zip(states, members, strict=True)):
        header.declare_constant(state, number, member)
        if not entry.is_list and (ink := read_ink(member, is_ground=number == 0)):
            header.inks[name, state] = ink
    return states


def _default(entry: Entry, declared: Field) -> Any:
    if declared.length and entry.is_list:
        if len(entry.items()) != declared.length:
            raise entry.error(f"{declared.name} holds {declared.length} numbers. Give that many, or one for them all.")
        return tuple(_default(each, replace(declared, length=0)) for each in entry.items())
    constants = [state.upper() for state in declared.states]
    if entry.text.upper() in constants:
        return constants.index(entry.text.upper())
    if constants and not isinstance(as_integer(entry.text), int):
        raise entry.error(f"{declared.name} has no state {quoted(entry.text)}. {suggest(entry.text, declared.states)}")
    return read_number(entry, declared.limits, whole=not declared.is_float)
