"""Turns a SOURCE and the options that override it into a WorldSpec."""

from ferment.sources.contents import Overrides, PlacedArray, PlacedPattern
from ferment.sources.loading import LoadedFile, find_file, from_source, read_named_source, start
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

__all__ = [
    "LoadedFile",
    "Options",
    "Overrides",
    "PlacedArray",
    "PlacedPattern",
    "final_setup",
    "find_file",
    "from_model",
    "from_pattern",
    "from_scenario",
    "from_snapshot",
    "from_source",
    "lost_by_replacing",
    "read_named_source",
    "start",
    "to_scenario",
    "with_events",
]
