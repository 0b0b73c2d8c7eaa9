"""Cyclic automata as model files. A model's states are fixed by its text, so each rule has a text of its own.

The rule is in the model's name, as in cyclic-R3-T5-C8-NM, so a pattern that names such a model needs no file.
"""

import colorsys
import re
from pathlib import Path
from string import Template
from typing import Any

from ferment.core.model.pattern_files import PatternFiles
from ferment.util.paths import data_folder

NAME = re.compile(r"cyclic-R([1-9]|10)-T([1-9][0-9]{0,2})-C([1-9][0-9]{0,2})-N([MN])")
TITLE = re.compile(r"title: Cyclic (\S+)")
MAX_STATES = 256
MAX_THRESHOLD = 440  # the neighbours at the longest range


class CyclicPatternFiles(PatternFiles[Any]):
    def header_rule(self, parameters: Any) -> str:
        """The name of the model that has the present parameters as its defaults."""
        values = parameters.as_dict()
        return "cyclic-R{reach}-T{threshold}-C{colours}-N{shape}.glsl".format(**values, shape="MN"[values["diamond"]])


def cyclic_text(name: str) -> str | None:
    """Return the text of the model of this name, or None if that names no cyclic rule."""
    match = NAME.fullmatch(name)
    if not match or int(match[2]) > MAX_THRESHOLD or not 2 <= (states := int(match[3])) <= MAX_STATES:
        return None
    colours = ", ".join(f'c{state}: "#{_colour(state / states)}"' for state in range(states))
    diamond = str(match[4] == "N").lower()
    return Template((data_folder("config") / "templates/cyclic.glsl.txt").read_text("utf-8")).substitute(
        reach=match[1], threshold=match[2], states=states, shape=match[4], diamond=diamond, colours=colours
    )


def cyclic_twin(text: str) -> Path | None:
    """Return the path of the twin, if the text is one that `cyclic_text` makes."""
    title = TITLE.search(text)
    is_ours = title and cyclic_text(f"cyclic-{title[1].replace('/', '-')}") == text
    return data_folder("config") / "templates/cyclic.py" if is_ours else None


def _colour(turn: float) -> str:
    """The hues go once round the wheel, starting from blue."""
    return bytes(round(255 * part) for part in colorsys.hsv_to_rgb((0.6 + turn) % 1, 0.62, 0.88)).hex()
