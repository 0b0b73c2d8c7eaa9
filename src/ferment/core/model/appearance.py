"""How a model shows itself: its story, colours, legend, brushes and plots."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, Generic, NamedTuple

from ferment.core.engine.base import P
from ferment.core.model.colour_maps import Scale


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


class View(NamedTuple):
    """One way to colour the grid: the model's own, which has no name, or by one field."""

    name: str
    label: str
    help: str = ""
    swatches: tuple[Swatch, ...] = ()
    scale: Scale | None = None


OWN_COLOURS = View("", "Its own colours")


class Brush(NamedTuple):
    """It paints new cells of a state, unless it names a field, a function or a pointer."""

    label: str
    state: Any  # or its field's value
    size: int = 1  # the least; a brush that is larger than one cell always paints and never toggles
    field: str = ""  # the only one that it changes
    function: str = ""  # of the model's own, which it runs
    pointer: str = ""  # the parameter through which the model sees the mouse
    is_round: bool = False  # and soft at its edge


class Plot(NamedTuple):
    title: str
    lines: dict[str, str]  # statistic: ink
    noisy: tuple[str, ...] = ()  # lines that are drawn as a moving mean
    minor: bool = False  # whether it is folded away at first
    prefix: str = ""  # of the statistics' names, which the labels leave out


class Appearance(ABC, Generic[P]):
    """Besides the model's own inks, every palette has "high", "middle" and "low", and the ground is "empty"."""

    story: str = ""  # answers "what am I looking at?"
    primer: str = ""  # what a newcomer must be told to make sense of any of its worlds, if anything
    hint: str = ""  # what to watch for, if that matters more than how to paint
    featured: tuple[str, ...] = ()  # the parameters to show first, unless a scenario names its own
    speed: int | None = None  # the generations a second at which it is best watched, if it says

    inks: Mapping[str, Ink] = MappingProxyType({})  # its colouring shader has a uniform ink_NAME for each
    palette_inks: Mapping[str, Mapping[str, Ink]] = MappingProxyType({})  # those that differ in some palette
    state_inks: tuple[str, ...] = ("empty", "high")  # of the first states; later ones repeat the last
    smooth: bool = False  # whether close up its cells blend into each other
    plots: tuple[Plot, ...] = (Plot("Population", {"population": "high"}),)
    needs_contrast: bool = False  # whether from afar it is all of nearly one density
    trails_by_default: bool = False  # they suit a soup of one colour, and would blur colours that have a legend

    @abstractmethod
    def legend(self, parameters: P) -> list[Swatch]: ...

    @abstractmethod
    def brushes(self, parameters: P) -> list[Brush]: ...

    def views(self, parameters: P) -> list[View]:
        """Return the ways to colour the grid. The first is the model's own."""
        return [OWN_COLOURS._replace(swatches=tuple(self.legend(parameters)))]

    def phase_legend(self) -> list[Swatch]:
        """Return the legend of the highlights that show what a phase has done."""
        return []

    def story_under(self, parameters: P) -> str:
        return self.story

    def sentence_under(self, parameters: P) -> str:
        """Return words for a world whose file says nothing of it. Their first sentence goes under the title."""
        return self.story_under(parameters).partition("\n")[0]

    def paints_every_cell(self, view: View) -> bool:
        """Return whether a view leaves no ground showing, so that glow and trails have no room."""
        return bool(view.scale and (view.scale.colour_map or view.scale.least < 0 < view.scale.most))

    def inks_under(self, parameters: P) -> Mapping[str, Ink]:
        """Return any further inks, which depend on the parameters."""
        return {}

    def state_inks_under(self, parameters: P) -> tuple[str, ...]:
        return self.state_inks

    def is_hexagonal(self, parameters: P) -> bool:
        """Whether a cell's neighbours are six: all of the eight but north-east and south-west."""
        return False
