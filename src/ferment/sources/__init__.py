"""Turns a SOURCE and the options that override it into a WorldSpec, from which a world can be built again and again.

SOURCE    What a user names: a file, a built-in name, an apgcode, a file's text, or standard input (`loading.py`).
options   The size, seed, parameters and so on that the user lays over it (`options.py`).
contents  What a spec puts on the new grid: arrays, patterns, or a snapshot and its overrides (`contents.py`).

`specs.py` has a function for each kind of SOURCE, and `viewing.py` the view that one asks for.
The files themselves are parsed in `formats`.
"""

from ferment.sources.contents import Overrides, PlacedArray, PlacedField, PlacedPattern
from ferment.sources.loading import LoadedFile, from_source, is_text_source, start
from ferment.sources.options import Options
from ferment.sources.replacing import lost_by_replacing
from ferment.sources.specs import (
    final_setup,
    from_model,
    from_pattern,
    from_scenario,
    from_snapshot,
    to_scenario,
    with_events,
)
from ferment.sources.viewing import viewer_script_of

__all__ = [
    "LoadedFile",
    "Options",
    "Overrides",
    "PlacedArray",
    "PlacedField",
    "PlacedPattern",
    "final_setup",
    "from_model",
    "from_pattern",
    "from_scenario",
    "from_snapshot",
    "from_source",
    "is_text_source",
    "lost_by_replacing",
    "start",
    "to_scenario",
    "viewer_script_of",
    "with_events",
]
