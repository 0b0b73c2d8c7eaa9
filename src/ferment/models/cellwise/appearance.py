"""A model's inks, legend, brushes and plots, as they follow from its header."""

from typing import Any

from ferment.core.model.appearance import GROUND_INK, Appearance, Brush, Ink, Plot, Swatch, as_words
from ferment.core.model.fields import Field
from ferment.models.cellwise.header.colours import default_ink
from ferment.models.cellwise.header.reader import Header

WARNING = Ink("ff2bd6", "e000b4")  # of an invalid cell
MAX_LINES = 8  # in a plot of states
BLOB = 12  # cells a side. One cell of an amount mostly fades at once.


class CellAppearance(Appearance[Any]):
    def __init__(self, header: Header, *, colours_itself: bool) -> None:
        self.story = header.about
        self.speed = header.speed
        self.inks = inks(header)
        self.state_inks = state_inks(header)
        self.plots = plots(header)
        self._header = header
        self._colours_itself = colours_itself

    def legend(self, parameters: Any) -> list[Swatch]:
        return legend(self._header, colours_itself=self._colours_itself)

    def brushes(self, parameters: Any) -> list[Brush]:
        return brushes(self._header.fields[0])


def inks(header: Header) -> dict[str, Ink]:
    """Return the inks, each named like its state's statistic. State 0 has one only if the header gives it."""
    found = {"invalid": WARNING}
    for field in header.fields:
        for number, state in enumerate(field.states):
            default = default_ink((number - 1) % max(1, len(field.states) - 1), len(field.states) - 1)
            if ink := header.inks.get((field.name, state), default if number else None):
                found[f"{field.name}_{state}"] = ink
    return found


def state_inks(header: Header) -> tuple[str, ...]:
    first = header.fields[0]
    if not first.states:
        return "empty", "high"
    ground, *others = (f"{first.name}_{state}" for state in first.states)
    return ground if (first.name, first.states[0]) in header.inks else "empty", *others


def legend(header: Header, *, colours_itself: bool) -> list[Swatch]:
    """Return the legend. If the code has a `colour`, it lists only the states that the header colours too."""
    first = header.fields[0]
    if first.states:
        swatches = [Swatch(*pair) for pair in zip(first.states, state_inks(header), strict=True)]
        if header.inks.get((first.name, first.states[0]), GROUND_INK) == GROUND_INK:
            del swatches[0]
        return [swatch for swatch in swatches if not colours_itself or (first.name, swatch.label) in header.inks]
    least, most = first.range or (0, 1)
    ramp = {"empty": least, "middle": (least + most) / 2, "high": most}  # its foot fades into the ground
    return [] if colours_itself else [Swatch(f"{first.name} {value:g}", ink) for ink, value in ramp.items()]


def brushes(first: Field) -> list[Brush]:
    if first.states:
        return [Brush(name, state) for state, name in enumerate(first.states) if state]
    least, most = first.range or (0, 1)
    value = most or least  # 0 is the eraser's
    return [Brush("Blob", value, BLOB), Brush("One cell", value)]


def plots(header: Header) -> tuple[Plot, ...]:
    made = []
    for field in header.fields:
        if field.scratch:
            continue
        if not field.states:
            made.append(Plot(f"{as_words(field.name)}, mean", {f"{field.name}_mean": "high"}))
        elif len(field.states) <= MAX_LINES:
            lines = [f"{field.name}_{state}" for state in field.states[1:]]
            made.append(Plot(as_words(field.name), dict(zip(lines, lines, strict=True)), prefix=f"{field.name}_"))
        elif field is header.fields[0]:
            made.append(Plot("Population", {"population": "high"}))
    counts = [Plot(as_words(count), {count: "high"}) for count in header.counts]
    return made[0], *counts, *(plot._replace(minor=True) for plot in made[1:])


def letters(first: Field) -> str:
    """Return the letters for a scenario's pictures: a dot and the states' initials, or the alphabet if two clash."""
    initials = "".join(state[0].upper() for state in first.states[1:])
    if len(set(initials)) < len(initials):
        initials = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"[: len(initials)]
    return "." + initials
