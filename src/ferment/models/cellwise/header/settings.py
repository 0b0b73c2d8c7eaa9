"""Reads a header's `parameters` and `inputs`. An input is a parameter whose value is a file."""

from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Any

from ferment.core.document import Entry
from ferment.core.model.parameters import Form, Setting
from ferment.models.cellwise.header.colours import colour_code
from ferment.models.cellwise.header.header import Header
from ferment.models.cellwise.header.values import (
    SWITCH,
    keys_of,
    limited,
    members_of,
    read_help,
    read_number,
    read_range,
    read_switch,
)
from ferment.util.array_files import ARRAY_SUFFIXES, PICTURE_SUFFIXES
from ferment.util.errors import quoted, suggest
from ferment.util.paths import as_path, format_suffix

KEYS = ("type", "choices", "default", "range", "start", "help")
TYPES = {"float": float, "int": int, "bool": bool, "colour": str, "color": str}
LIMITS: dict[type, tuple[Any, Any]] = {float: (-3.4e38, 3.4e38), int: (-(2**31), 2**31 - 1)}


def read_parameters(header: Header, entry: Entry) -> None:
    for each in limited(members_of(entry), entry):
        header.declare(each.name, each)
        header.settings[each.name] = _parameter(header, each)


def read_inputs(header: Header, entry: Entry) -> None:
    for each in limited(members_of(entry), entry):
        header.declare(each.name, each)
        if not each.is_text or each.is_null or not each.text.strip():
            raise each.error(f'give the input the name of a file, as in "{each.name}: cat.png".')
        name = each.text.strip()
        written = PureWindowsPath(name)  # which knows both slashes and drives, so that all systems refuse the same
        if written.anchor or ".." in written.parts or name.startswith("~"):
            raise each.error(f"{quoted(name)} is outside the model's folder. Put the file in that folder, or below it.")
        suffix = format_suffix(each.read(as_path))
        if suffix not in (*ARRAY_SUFFIXES, *PICTURE_SUFFIXES):
            raise each.error(f"an input is a picture, such as .png or .jpg, or .npy or .csv, not {quoted(name)}.")
        form = Form.ARRAY if suffix in ARRAY_SUFFIXES else Form.PICTURE
        header.settings[each.name] = Setting(each.name, str, written.as_posix(), "", "", None, None, False, form)


def _parameter(header: Header, entry: Entry) -> Setting:
    keys = {"default": entry} if entry.is_text else keys_of(entry, KEYS)
    kind = TYPES[keys["type"].one_of(TYPES)] if "type" in keys else float
    setting = Setting(entry.name, kind, 0, read_help(keys), "", None, None, read_switch(keys.get("start")))
    if "choices" in keys:
        for key in keys.keys() & {"type", "range"}:
            raise keys[key].error(f"{entry.name} has choices, and so no {key}. Leave it out.")
        return _choice(header, setting, keys)
    if "range" in keys and kind not in LIMITS:
        what = "a bool" if kind is bool else "a colour"
        raise keys["range"].error(f"{entry.name} is {what}, and so has no range. Leave it out.")
    if kind is bool:
        default = replace(keys["default"], name="default") if "default" in keys else None
        return replace(setting, default=read_switch(default))
    if kind is str:
        if "default" in keys:
            keys["default"].read(colour_code)
        return replace(
            setting, form=Form.COLOUR, default=keys["default"].text.strip() if "default" in keys else "white"
        )
    return _number(setting, keys)


def _number(setting: Setting, keys: dict[str, Entry]) -> Setting:
    kind = setting.type
    least, most = LIMITS[kind]
    if "range" in keys:
        least, most = read_range(keys["range"], (least, most), whole=kind is int, may_be_equal=True)
    default = min(max(0, least), most)
    if entry := keys.get("default"):
        if kind is float and entry.text.lower() in SWITCH:
            raise entry.error(
                f"{setting.name} is a float unless it says otherwise. Write {{type: bool, default: ...}}."
            )
        default = read_number(replace(entry, name=setting.name), (least, most), whole=kind is int)
    return replace(setting, default=kind(default), least=least, most=most)


def _choice(header: Header, setting: Setting, keys: dict[str, Entry]) -> Setting:
    members = limited(keys["choices"].items(), keys["choices"], 2)
    for number, member in enumerate(members):
        header.declare_constant(member.text, number, member)
    choices = {member.text.lower(): member.text for member in members}
    default = keys["default"].text if "default" in keys else members[0].text
    if default.lower() not in choices:
        raise keys["default"].error(f"{setting.name} has no choice {quoted(default)}. {suggest(default, choices)}")
    return replace(setting, type=str, form=Form.CHOICE, choices=(*choices.values(),), default=choices[default.lower()])
