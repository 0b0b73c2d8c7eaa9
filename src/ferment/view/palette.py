"""The colours of the ground, and the palettes. A model may bring inks of its own."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from ferment.core.model.appearance import GROUND_INK, OWN_COLOURS, Ink, View
from ferment.core.model.base import Model
from ferment.core.model.colour_maps import Colour, rgb
from ferment.core.simulation.simulation import Simulation
from ferment.util.errors import BadInput, quoted, suggest

THEMES = Ink._fields
GROUND = {
    "empty": GROUND_INK,
    "outside": Ink(dark="05070a", light="d9dce1"),
    "lines": Ink(dark="1d2531", light="dcdfe4"),
    "seam": Ink(dark="a3aec3", light="3f4b60"),
}
# For a scale that spans zero, which is the ground.
DIVERGING = {
    "far_below": Ink(dark="bfe6ff", light="0a2f6b"),
    "below": Ink(dark="2a7fd4", light="4f9be0"),
    "above": Ink(dark="d9531e", light="ee8445"),
    "far_above": Ink(dark="ffe0a3", light="7a1608"),
}
# Each is a ramp, from what stands out most to what is nearly gone.
PALETTES = {
    "mint": {"high": Ink("7ff0c8", "0b6b53"), "middle": Ink("3d8bff", "4f93e8"), "low": Ink("3a2a6b", "d8d0f2")},
    "ember": {"high": Ink("ffe29a", "7a1f12"), "middle": Ink("ff6a2b", "f07f2e"), "low": Ink("5c1430", "fbe3b4")},
    "ink": {"high": Ink("f2f4f8", "14181f"), "middle": Ink("8793a6", "7f8a9b"), "low": Ink("2a323f", "dde1e7")},
    # Orange against blue, after Okabe and Ito, which all common kinds of colour blindness keep apart.
    "colour-safe": {"high": Ink("f0e442", "003f66"), "middle": Ink("56b4e9", "e69f00"), "low": Ink("123a5c", "f7e6bd")},
}
SWITCHES = ("glow", "trails", "calm", "hexagons", "contrast")


@dataclass(frozen=True)
class Look:
    """Every choice about how the grid is drawn."""

    theme: str = "dark"
    palette: str = "mint"
    glow: bool = True
    trails: bool = False
    calm: bool = True  # draw B0 rules relative to their background, so that they do not strobe
    field: str = ""  # that is shown in place of the model's own colours, if the model has it
    hexagons: bool = True  # for a rule with six neighbours
    contrast: bool = True  # far out, stretch the shades of a crowded view
    ends: tuple[float, float] | None = None  # of the scale, if they are not those of the field's range

    @classmethod
    def parse(cls, text: str, views: Iterable[View]) -> "Look":
        """Return the look that words such as "light,ember,trails,no-glow" ask for."""
        words: dict[str, dict[str, Any]] = {name: {"theme": name} for name in THEMES}
        words |= {name: {"palette": name} for name in PALETTES}
        for name in SWITCHES:
            words |= {name: {name: True}, f"no-{name}": {name: False}}
        fields = {view.label: {"field": view.name} for view in views if view.label != OWN_COLOURS.label}
        offered = [*words, *(f"field={name}" if name in words else name for name in fields)]
        words = fields | {f"field={name}": chosen for name, chosen in fields.items()} | words
        look = cls()
        for word in text.replace(",", " ").split():
            if not (changes := words.get(word) or words.get(word.lower())):
                raise BadInput(f"unknown look {quoted(word)}. {suggest(word, offered)}")
            look = replace(look, **changes)
        return look

    @classmethod
    def from_arguments(cls, model: Model[Any], parameters: Any, look: object, field: object = None) -> "Look":
        """Return the look for a script's `look` and `field`."""
        if not isinstance(look, str | None):
            raise BadInput(f'look must be words in one text, such as "light no-glow", not {quoted(look)}.')
        views = model.appearance.views(parameters)
        chosen = cls.parse(look or "", views)
        if field is None:
            return chosen
        # The first field is what the model's own colours show, unless it has a view of its own.
        names = {model.fields[0].name: ""} | {view.label: view.name for view in views if view.name}
        if not isinstance(field, str) or field not in names:
            raise BadInput(f"{model.title} cannot show a field {quoted(field)}. {suggest(field, names)}")
        return replace(chosen, field=names[field])

    def view_of(self, simulation: Simulation) -> View:
        views = simulation.model.appearance.views(simulation.parameters)
        view = next((each for each in views if each.name == self.field), views[0])
        if view.scale and self.ends and view.name == self.field:
            return view._replace(scale=view.scale._replace(least=self.ends[0], most=self.ends[1]))
        return view

    def shows_hexagons(self, simulation: Simulation) -> bool:
        return self.hexagons and simulation.model.appearance.is_hexagonal(simulation.parameters)

    def inks(self, model: Model[Any] | None = None, parameters: Any = None) -> dict[str, Colour]:
        """Return the colours by name. With `parameters`, also those that the model has only under them."""
        further = model.appearance.inks_under(parameters) if model and parameters else {}
        return _inks(self.theme, self.palette, model) | {
            name: rgb(getattr(ink, self.theme)) for name, ink in further.items()
        }

    def inks_of(self, simulation: Simulation) -> dict[str, Colour]:
        return self.inks(simulation.model, simulation.parameters)

    def uniforms(self, model: Model[Any] | None = None, parameters: Any = None) -> dict[str, object]:
        uniforms: dict[str, object] = {f"ink_{name}": colour for name, colour in self.inks(model, parameters).items()}
        return uniforms | {"calm": self.calm}


@lru_cache(maxsize=8)
def _inks(theme: str, palette: str, model: Model[Any] | None) -> dict[str, Colour]:
    inks = GROUND | DIVERGING | PALETTES[palette]
    if model:
        inks |= {**model.appearance.inks, **model.appearance.palette_inks.get(palette, {})}
    return {name: rgb(getattr(ink, theme)) for name, ink in inks.items()}
