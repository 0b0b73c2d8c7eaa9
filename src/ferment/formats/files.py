"""Chooses the reader by a file's content, and the writer by its name."""

import gzip
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from ferment.core.errors import BadInput
from ferment.core.files import atomic_write, require_writable
from ferment.core.simulation import Simulation
from ferment.formats import rle
from ferment.formats.bounds import bounds_text, top_left
from ferment.formats.pattern import Export, Pattern
from ferment.formats.text import read_file, tidy
from ferment.models import model_for_rule

WRITERS: dict[str, Callable[[Export], Iterator[bytes]]] = {".rle": rle.write}


def read_pattern(path: Path, rule: str | None = None) -> Pattern:
    """`rule` is the user's own choice of rule, which excuses a header that cannot be used."""
    return parse_pattern(read_file(path), str(path), rule)


def parse_pattern(data: bytes, name: str, rule: str | None = None) -> Pattern:
    data, pattern = tidy(data), Pattern(name, rule_override=rule)
    if rule is not None:  # it stands in if the file names no rule
        pattern.model = model_for_rule(rule)
        pattern.values = pattern.model.read_rule(rule)
    if not data or data.isspace():
        raise BadInput(f"{name}: the file is empty.")
    if re.match(rb"(?i)\s*<(!doctype|html|head|body|\?xml)", data):
        raise pattern.error(1, "this is a web page, not a pattern. Save the pattern's own text or file.")
    rle.read(data, pattern)
    if not pattern.header and not pattern.runs:
        raise pattern.error(1, "there is no pattern here: no header and no cells.")
    return pattern


def export(simulation: Simulation) -> Export:
    """A world as Golly's files hold it: under B0, the cells that differ from the background."""
    engine, box = simulation.engine, simulation.engine.extent()
    return Export(
        simulation.model.rule_text(simulation.parameters) + bounds_text(simulation.topology, engine.size),
        simulation.states,
        box.moved(*top_left(engine.size)),
        simulation.generation,
        simulation.comments,
        (engine.read(band) ^ np.uint8(engine.background) for band in box.bands()),
    )


def check_destination(path: Path) -> None:
    if _suffix(path) not in WRITERS:
        raise BadInput(f"{path}: the suffix picks the format. Use {' or '.join(WRITERS)}, with .gz to pack it.")
    require_writable(path)


def save(simulation: Simulation, path: Path) -> None:
    check_destination(path)
    pieces = WRITERS[_suffix(path)](export(simulation))
    with atomic_write(path) as file:
        if path.suffix.lower() == ".gz":
            with gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
                packed.writelines(pieces)
        else:
            file.writelines(pieces)


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix
