"""A world's story, legend, plots and parameters, as values that JSON can hold."""

import math
from pathlib import PurePath
from typing import Any

from ferment.core.model.appearance import as_words
from ferment.core.model.colour_maps import Colour, as_bytes, rgb
from ferment.core.model.fields import Stats
from ferment.core.model.parameters import Form, Setting
from ferment.core.search_path import Named
from ferment.core.simulation.simulation import Simulation
from ferment.util.errors import printable
from ferment.view.caption import TEXT
from ferment.view.palette import THEMES, Look
from ferment.view.telling import featured_parameters, notes_of, story_of, title_of

MAX_SWATCHES = 32
BAR_STOPS = 17  # of a colour bar, evenly spaced among a table's 256

Json = dict[str, Any]


def about(simulation: Simulation) -> Json:
    title, model = title_of(simulation), printable(simulation.model.title)
    details = [] if model == title else [model]
    if not simulation.is_open:
        width, height = simulation.grid.size
        details += [f"{width}×{height} {simulation.topology}", f"seed {simulation.setup.seed}"]
    return {
        "title": title,
        "details": " · ".join(details),
        "notes": notes_of(simulation),
        "story": story_of(simulation),
    }


def legend(simulation: Simulation, look: Look) -> Json:
    """Return the key to a picture. It has the picture's own ground, whatever the theme around it."""
    inks = look.inks_of(simulation)
    view = look.view_of(simulation)
    key: Json = {
        "ground": _css(inks["empty"]),
        "text": _css(rgb(TEXT[look.theme])),
        "swatches": [[printable(each.label), _css(inks[each.ink])] for each in view.swatches[:MAX_SWATCHES]],
        "more": max(0, len(view.swatches) - MAX_SWATCHES),
    }
    if scale := view.scale:
        table = scale.colours(inks)
        stops = [table[stop * (len(table) - 1) // (BAR_STOPS - 1)] for stop in range(BAR_STOPS)]
        ends = [f"{scale.least:.4g}", f"{scale.most:.4g}"]
        key["scale"] = {"label": printable(scale.label), "ends": ends, "colours": list(map(_css, stops))}
    return key


def plots(simulation: Simulation, look: Look) -> list[Json]:
    """Return each plot's title and lines. A line has a colour for each theme."""
    inks = {theme: Look(theme, look.palette).inks(simulation.model) for theme in THEMES}
    return [
        {
            "title": printable(plot.title),
            "minor": plot.minor,
            "lines": [
                {"name": name, "label": printable(name.removeprefix(plot.prefix).replace("_", " "))}
                | {"noisy": name in plot.noisy}
                | {theme: _css(inks[theme][ink]) for theme in THEMES}
                for name, ink in plot.lines.items()
            ],
        }
        for plot in simulation.model.appearance.plots
    ]


def plotted_values(simulation: Simulation, stats: Stats) -> Json:
    """Return the statistics that have a line. JSON has no NaN and no infinity, so those become None."""
    values = {name: stats[name] for plot in simulation.model.appearance.plots for name in plot.lines}
    return {name: _rounded(value) if isinstance(value, float) else value for name, value in values.items()}


def parameters(simulation: Simulation) -> list[Json]:
    """Return each parameter's declaration and value, with those that the story is about first."""
    settings, values = simulation.parameters.settings(), simulation.parameters.as_dict()
    featured = featured_parameters(simulation)
    return [
        _declaration(settings[name]) | {"value": _shown(values[name]), "featured": name in featured}
        for name in dict.fromkeys([*featured, *settings])
        if settings[name].form is not Form.MOUSE
    ]


def _declaration(setting: Setting) -> Json:
    plain = {bool: "switch", int: "whole", float: "number"}.get(setting.type, "text")
    return {
        "name": setting.name,
        "label": as_words(setting.name),
        "help": printable(setting.help),
        "kind": "file" if setting.is_file else {Form.CHOICE: "choice", Form.COLOUR: "colour"}.get(setting.form, plain),
        "least": setting.least,
        "most": setting.most,
        "choices": list(setting.choices),
        "default": _shown(setting.default),
        "starting": setting.starting,
    }


def _shown(value: Any) -> Any:
    """A file is shown by its name alone, as its folder is no business of a page's readers."""
    if isinstance(value, Named) and value.path:
        value = PurePath(value).name
    return printable(value) if isinstance(value, str) else value


def _rounded(value: float) -> float | None:
    return float(f"{value:.6g}") if math.isfinite(value) else None


def _css(colour: Colour) -> str:
    return "#" + bytes(as_bytes(colour)).hex()
