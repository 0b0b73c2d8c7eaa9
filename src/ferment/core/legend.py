"""How a model shows itself: its colours, legend, brushes and plots."""

from typing import NamedTuple


class Ink(NamedTuple):
    """A colour for each theme, as six hexadecimal digits."""

    dark: str
    light: str


GROUND_INK = Ink(dark="0d1117", light="fbfaf7")


def as_words(name: str) -> str:
    """A name such as fear_factor, as a label. Capitals stay, as T may not be t."""
    words = name.replace("_", " ").strip() or name
    return words[0].upper() + words[1:] if len(words) > 1 else words


class Swatch(NamedTuple):
    """A line of the legend. `ink` names one of the model's inks, or of the palette's."""

    label: str
    ink: str


class Brush(NamedTuple):
    label: str
    state: float
    size: int = 1  # the least; a brush that is larger than one cell always paints and never toggles


class Plot(NamedTuple):
    title: str
    lines: dict[str, str]  # statistic: ink
    noisy: tuple[str, ...] = ()  # lines that are drawn as a moving mean
    minor: bool = False  # whether it is folded away at first
    prefix: str = ""  # of the statistics' names, which the labels leave out
