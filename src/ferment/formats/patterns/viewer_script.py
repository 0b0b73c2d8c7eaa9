"""LifeViewer's commands, which stand between [[ and ]] in a pattern's comments.

Ferment reads those that set the first view, the speed and the labels. It passes over the rest.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from ferment.util.errors import quoted

# A command list may span lines, and a quoted text in it may hold brackets. One that is never closed runs to the end.
SCRIPT = re.compile(r'(?<!\S)\[\[(?!\S)((?:"[^"\n]*"|[^"\]]+|\](?!\])|")*)(?:\]\]|\Z)')
TOKEN = re.compile(r'"[^"\n]*"|\S+')
NUMBER = re.compile(r"([-+]?(?:[0-9]{1,12}\.?[0-9]*|\.[0-9]+))(?:/([1-9][0-9]{0,8}))?")
LATER_VIEW = ("T", "PAUSE", "POI")  # after one of these, the camera and the speed are those of a waypoint
MAX_LABELS = 1000
MAX_OFFSET = 10**9  # cells
DEFAULT_GPS = 60
RANGES = {
    "X": (-MAX_OFFSET, MAX_OFFSET),
    "Y": (-MAX_OFFSET, MAX_OFFSET),
    "ZOOM": (-1024, 128),
    "GPS": (1, 250),
    "STEP": (1, 400),
}


class Label(NamedTuple):
    x: float
    y: float
    zoom: float  # at which it has its normal size
    text: str
    generations: tuple[float, float] = (0, math.inf)  # the first and the last in which it shows


@dataclass
class ViewerScript:
    values: dict[str, float] = field(default_factory=dict)  # by the names in RANGES. ZOOM is in pixels a cell
    labels: list[Label] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # commands that cannot be used, each in a sentence

    @property
    def stride(self) -> int:
        return round(self.values.get("STEP", 1))

    @property
    def rate(self) -> int | None:
        """The generations a second, if it sets the speed. GPS counts steps, each of STEP generations."""
        sets_speed = "GPS" in self.values or "STEP" in self.values
        return round(self.values.get("GPS", DEFAULT_GPS)) * self.stride if sets_speed else None

    @property
    def sets_view(self) -> bool:
        return any(name in self.values for name in ("X", "Y", "ZOOM"))


def without_scripts(text: str) -> str:
    return SCRIPT.sub("", text)


def read_script(text: str) -> ViewerScript:
    tokens = [token for commands in SCRIPT.findall(text) for token in TOKEN.findall(commands)]
    script = ViewerScript()
    for number, token in enumerate(takewhile(lambda token: token not in LATER_VIEW, tokens)):
        if (name := "ZOOM" if token == "Z" else token) in RANGES:
            _read_value(script, name, "".join(tokens[number + 1 : number + 2]))
    labels = list(_labels(tokens, script.faults))
    if len(labels) > MAX_LABELS:
        script.faults.append(f"Only the first {MAX_LABELS:,} of its {len(labels):,} labels are shown.")
    script.labels = labels[:MAX_LABELS]
    return script


def _read_value(script: ViewerScript, name: str, word: str) -> None:
    value = _number(word)
    least, most = RANGES[name]
    if name == "ZOOM" and least <= value <= most and (zoom := _zoom(value)):
        script.values[name] = zoom
    elif name != "ZOOM" and least <= value <= most:
        script.values[name] = value
    else:
        but = ", and not 0" if name == "ZOOM" else ""
        script.faults.append(f"{name} {quoted(word)} is ignored. It takes a number from {least:,} to {most:,}{but}.")


def _labels(tokens: list[str], faults: list[str]) -> Iterator[Label]:
    generations = 0.0, math.inf
    for number, token in enumerate(tokens):
        if token == "LABELT":
            first, last = map(_number, [*tokens[number + 1 : number + 3], "", ""][:2])
            generations = (first, last) if first <= last else (0, math.inf)  # as after LABELT ALL
        elif token == "LABEL":
            words = [word for word in tokens[number + 1 : number + 6] if word != "FIXED"] + [""] * 4
            x, y, zoom = map(_number, words[:3])
            if abs(x) <= MAX_OFFSET and abs(y) <= MAX_OFFSET and _zoom(zoom) and words[3].startswith('"'):
                yield Label(x, y, _zoom(zoom), words[3].strip('"').replace("\\n", "\n"), generations)
            else:
                faults.append(f'LABEL {quoted(" ".join(words[:4]).strip())} is ignored. It takes X Y ZOOM "text".')


def _number(word: str) -> float:
    """Read a decimal or a fraction. Anything else gives NaN, which fails every comparison."""
    match = NUMBER.fullmatch(word)
    return float(match[1]) / int(match[2] or 1) if match else math.nan


def _zoom(value: float) -> float:
    """Return the pixels a cell, or 0 for no zoom. A negative value gives cells a pixel."""
    return -1 / value if value <= -1 else value if value > 0 else 0
