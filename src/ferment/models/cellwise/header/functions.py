"""Reads the keys of a header that name functions: `phases`, `counts`, `kernels` and `brushes`."""

from collections import Counter
from dataclasses import replace

from ferment.core.document import Entry, as_integer
from ferment.models.cellwise.header.header import Header, Kernel, Phase
from ferment.models.cellwise.header.settings import LIMITS
from ferment.models.cellwise.header.values import keys_of, limited, members_of, read_switch
from ferment.util.errors import quoted, suggest

MAX_TIMES = 10_000  # that one phase runs in a step
MAX_RADIUS = 64


def read_names(header: Header, entry: Entry) -> tuple[str, ...]:
    members = limited(_listed(entry), entry)
    for member in members:
        _declare(header, member.text, member, entry)
    return tuple(member.text for member in members)


def read_phases(header: Header, entry: Entry) -> tuple[Phase, ...]:
    phases = []
    seen: Counter[str] = Counter()
    for member in limited(_listed(entry), entry, 1):
        repeated = [] if member.is_text or member.is_list else members_of(member)
        if not member.is_text and len(repeated) != 1:
            raise member.error("a phase is a function's name, or one name with a number, as in {relax: 40}.")
        name = repeated[0].name if repeated else member.text
        if name not in seen:
            _declare(header, name, member, entry)
        seen[name] += 1
        times = _whole_or_parameter(header, repeated[0], f"the repeats of {name}", MAX_TIMES) if repeated else 1
        phases.append(Phase(name if seen[name] == 1 else f"{name} ({seen[name]})", name, times))
    return tuple(phases)


def read_kernels(header: Header, entry: Entry) -> dict[str, Kernel]:
    kernels = {}
    for member in limited(members_of(entry), entry):
        _declare(header, member.name, member, entry)
        keys = {} if member.is_text or member.is_list else keys_of(member, ("radius", "normalise", "normalize"))
        if "radius" not in keys:
            raise member.error(f"a kernel needs a radius, as in {member.name}: {{radius: 13}}.")
        radius = _whole_or_parameter(header, keys["radius"], f"the radius of {member.name}", MAX_RADIUS)
        normalise = keys.get("normalise") or keys.get("normalize")
        kernels[member.name] = Kernel(radius, normalise is None or read_switch(normalise))
    return kernels


def _listed(entry: Entry) -> list[Entry]:
    return [entry] if entry.is_text and entry.text else entry.items()


def _declare(header: Header, name: str, member: Entry, entry: Entry) -> None:
    if name in ("start", "colour", "color") and not header.is_early:
        raise member.error(f"the function {name} has another job, and cannot be among the {entry.name}.")
    header.declare(name, member, only_in_code=entry.name in ("kernels", "brushes"))


def _whole_or_parameter(header: Header, entry: Entry, what: str, most: int) -> int | str:
    """Read a number from 0 to `most`, or the name of an int parameter, which then keeps within that."""
    name = entry.text.strip()
    if name not in header.settings:
        if name.isidentifier() and not isinstance(as_integer(name), int):
            near = suggest(name, header.settings) if header.settings else ""
            raise entry.error(f"{what}: {quoted(name)} is neither a number nor a parameter. {near}".rstrip())
        return replace(entry, name=what).whole(0, most)
    setting = header.settings[name]
    declared = header.declared[name]
    if setting.type is not int:
        raise declared.error(f'{name} gives {what}, so it needs "type: int".')
    least, greatest = (0, most) if (setting.least, setting.most) == LIMITS[int] else header.limits_of(name)
    if not 0 <= least <= setting.default <= greatest <= most:
        raise declared.error(f"{name} gives {what}, so its range and default must be within 0 to {most:,}.")
    header.settings[name] = replace(setting, least=least, most=greatest)
    return name
