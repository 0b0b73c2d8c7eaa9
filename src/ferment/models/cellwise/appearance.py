"""A model's inks, views, brushes and plots, as they follow from its header."""

from collections.abc import Sequence
from typing import Any

from ferment.core.model.appearance import GROUND_INK, OWN_COLOURS, Appearance, Brush, Ink, Plot, Swatch, View, as_words
from ferment.core.model.colour_maps import Scale
from ferment.core.model.fields import Field
from ferment.models.cellwise.header.colours import default_ink
from ferment.models.cellwise.header.header import Header
from ferment.models.cellwise.header.shadertoy import MOUSE

WARNING = Ink("ff2bd6", "e000b4")  # of an invalid cell
MAX_LINES = 8  # in a plot of states


class CellAppearance(Appearance[Any]):
    def __init__(self, header: Header, *, colours_itself: bool) -> None:
        first = header.fields[0]
        self.story = header.about
        self._fields = ", ".join(field.name for field in header.fields if not field.scratch)
        self.speed = header.speed
        self.smooth = header.smooth
        self.inks = inks(header)
        self.state_inks = state_inks(header, first)
        self.plots = plots(header)
        self._brushes = brushes(header)
        own_colours = colours_itself or shows_channels(header)
        self._main = OWN_COLOURS if own_colours else view_of(header, first, first.name)._replace(name="")
        if colours_itself:  # the legend then has only those states that the header colours too
            coloured = [each for each in swatches(header, first) if (first.name, each.label) in header.inks]
            self._main = self._main._replace(swatches=tuple(coloured))
        shown = [view_of(header, field, name) for name, (field, _) in shown_numbers(header.fields).items()]
        self._views = [self._main, *shown[0 if own_colours else 1 :]]

    def legend(self, parameters: Any) -> list[Swatch]:
        return list(self._main.swatches)

    def views(self, parameters: Any) -> list[View]:
        return self._views

    def sentence_under(self, parameters: Any) -> str:
        return super().sentence_under(parameters) or f"A model file, in which each cell holds: {self._fields}."

    def paints_every_cell(self, view: View) -> bool:
        return view.label == OWN_COLOURS.label or super().paints_every_cell(view)

    def brushes(self, parameters: Any) -> list[Brush]:
        return self._brushes


def inks(header: Header) -> dict[str, Ink]:
    """Return the inks, each named like its state's statistic. State 0 has one only if the header gives it."""
    found = {"invalid": WARNING}
    for field in header.fields:
        for number, state in enumerate(field.states):
            default = default_ink((number - 1) % max(1, len(field.states) - 1), len(field.states) - 1)
            if ink := header.inks.get((field.name, state), default if number else None):
                found[f"{field.name}_{state}"] = ink
    return found


def state_inks(header: Header, field: Field) -> tuple[str, ...]:
    if not field.states:
        return "empty", "high"
    ground, *others = (f"{field.name}_{state}" for state in field.states)
    return ground if (field.name, field.states[0]) in header.inks else "empty", *others


def shows_channels(header: Header) -> bool:
    """Whether the first field is drawn as red, green and blue, as Shadertoy would draw it."""
    first = header.fields[0]
    return header.is_shadertoy and first.length >= 3 and not first.palette


def shown_numbers(fields: Sequence[Field]) -> dict[str, tuple[Field, int | None]]:
    """All that can be shown, by name: each field, or for an array each of its numbers, with the index."""
    found: dict[str, tuple[Field, int | None]] = {}
    for field in fields:
        numbers = {f"{field.name}[{index}]": (field, index) for index in range(field.length)}
        found |= numbers if field.is_array else {field.name: (field, None)}
    return found


def view_of(header: Header, field: Field, name: str) -> View:
    if field.states:
        return View(name, name, field.help, tuple(swatches(header, field)))
    return View(name, name, field.help, scale=scale_of(field, name))


def scale_of(field: Field, name: str) -> Scale:
    least, most = field.range or (0, 1)
    return Scale(f"length of {name}" if field.is_vector else name, least, most, field.palette)


def colour_rows(header: Header) -> list[Scale | tuple[str, ...]]:
    """How each field is coloured: along a scale, or by the ink of each state."""
    return [state_inks(header, field) if field.states else scale_of(field, field.name) for field in header.fields]


def swatches(header: Header, field: Field) -> list[Swatch]:
    if not field.states:
        return []
    found = [Swatch(*pair) for pair in zip(field.states, state_inks(header, field), strict=True)]
    return found[1:] if header.inks.get((field.name, field.states[0]), GROUND_INK) == GROUND_INK else found


def brushes(header: Header) -> list[Brush]:
    """The model's own or, if it has none, one for each stored field. The first field has one for each state."""
    pointer = [Brush("Mouse", 0, pointer=MOUSE)] if header.sees_mouse else []
    if header.brushes:
        return pointer + [Brush(as_words(name), 0, function=name, is_round=True) for name in header.brushes]
    first = header.fields[0]
    found = [Brush(name, state) for state, name in enumerate(first.states) if state]
    for field in header.fields[1 if first.states else 0 :]:
        if not field.scratch:
            found.append(Brush(field.name, _first_value(field), field=field.name, is_round=not field.states))
    return pointer + found


def _first_value(field: Field) -> Any:
    """What a field's brush paints until the user chooses: something that shows against the default."""
    if field.states:
        return int(field.default != 1)
    least, most = field.range or (0, 1)
    value = least if field.default == most else most
    if field.length == 2 and field.is_vector:
        return value, 0
    return (value,) * field.length if field.is_vector else value if field.is_float else round(value)


def plots(header: Header) -> tuple[Plot, ...]:
    made = []
    for field in header.fields:
        if field.scratch or field.is_array:
            continue
        if not field.states:
            title = f"{as_words(field.name)}, mean{' length' if field.is_vector else ''}"
            made.append(Plot(title, {f"{field.name}_mean": "high"}))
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
