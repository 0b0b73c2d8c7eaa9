"""Reads and checks a model file's header. docs/models.md is its reference."""

import re

from ferment.core.document import Entry, parse_yaml, read_size
from ferment.geometry.topology import Topology
from ferment.models.cellwise import statistics
from ferment.models.cellwise.header import shadertoy
from ferment.models.cellwise.header.colours import refuse_bare_colours
from ferment.models.cellwise.header.fields import read_fields
from ferment.models.cellwise.header.functions import read_kernels, read_names, read_phases
from ferment.models.cellwise.header.header import Header
from ferment.models.cellwise.header.settings import read_inputs, read_parameters
from ferment.models.cellwise.header.values import read_switch
from ferment.util.errors import BadInput, printable, quoted, shortened

VERSION = 1
KEYS = (
    *("version", "title", "about", "size", "size_on_card", "size_multiple", "topology", "speed", "smooth"),
    *("fields", "parameters", "inputs", "phases", "counts", "kernels", "brushes"),
)
OPENING = r"(?i)(?:\s|//.*+)*/\*+\s*ferment\b:?"
# As releases from before model files wrote it into snapshots. They reserved fewer names, and had more helpers.
EARLY = re.compile(r'/\* ferment\n\{"title": .*, "phases": \[.*\]\}\n\*/\n')


def read_header(text: str, file: str) -> Header:
    is_bare = not re.match(OPENING, text) and shadertoy.has_main_image(text)
    source, length = ("", 0) if is_bare else _comment(text, file)
    document = _parse(source, file)
    top = document.keys(KEYS)
    header = Header(length, text.count("\n", 0, length) + 1, bool(EARLY.match(text)), entries=top)
    header.is_shadertoy = is_bare or ("phases" not in top and shadertoy.is_buffer(text[length:]))
    if top["fields"].is_list if "fields" in top else not header.is_shadertoy:
        raise top.get("fields", document).error(
            'a model needs "fields", such as "fields: {alive: {states: [no, yes]}}".'
        )
    _read_grid(header)
    header.title = shortened(" ".join(printable(top["title"].text).split()), 80) if "title" in top else ""
    header.about = top["about"].text.strip() if "about" in top else ""
    header.smooth = read_switch(top.get("smooth"))
    if entry := top.get("fields"):
        header.fields = read_fields(header, entry)
    if entry := top.get("parameters"):
        read_parameters(header, entry)
    if entry := top.get("inputs"):
        read_inputs(header, entry)
    if entry := top.get("phases"):
        header.phases = read_phases(header, entry)
    if entry := top.get("counts"):
        header.counts = read_names(header, entry)
    if entry := top.get("kernels"):
        header.kernels = read_kernels(header, entry)
    if entry := top.get("brushes"):
        header.brushes = read_names(header, entry)
    if header.is_shadertoy:
        shadertoy.complete(header, text[length:], document)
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


def _parse(source: str, file: str) -> Entry:
    refuse_bare_colours(source, file)
    try:
        return parse_yaml(source if source.strip() else "{}", file, VERSION, "a model's header")
    except BadInput as error:
        advice = " Text with any of , : ? [ ] { } needs quotes." if re.search("mapping|flow", str(error)) else ""
        raise BadInput(f"{error}{advice}") from None


def _read_grid(header: Header) -> None:
    top = header.entries
    if "size" in top:
        header.size = read_size(top["size"])
    if "size_on_card" in top:
        header.size_on_card = read_size(top["size_on_card"])
    if "size_multiple" in top:
        header.size_multiple = top["size_multiple"].whole(1, 256)
    if "topology" in top:
        header.topology = Topology(top["topology"].one_of((Topology.TORUS, Topology.PLANE)))
    if "speed" in top:
        header.speed = top["speed"].whole(1, 100_000)


def _refuse_like_statistics(header: Header) -> None:
    owners = {"density": "every model"}
    made = [(each.name, statistic.name) for each in header.fields for statistic in statistics.declare([each])]
    for owner, statistic in (*made, *zip(header.counts, header.counts, strict=True)):
        if statistic in owners:
            cause = f"the statistic {quoted(statistic)} would be used twice, as {owners[statistic]} has it too"
            raise header.declared[owner].error(f"{cause}. Choose another name.")
        owners[statistic] = owner
