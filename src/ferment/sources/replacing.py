"""Whether a world may be saved over a file that it was made from, as by --out or Ctrl+S."""

from pathlib import Path

from ferment.core.world_spec import WorldSpec
from ferment.formats.patterns.pattern import Pattern
from ferment.formats.patterns.registry import WRITABLE, format_to_write, holds_two_states
from ferment.formats.snapshot import snapshot
from ferment.sources.contents import PlacedPattern
from ferment.util.paths import real_path


def lost_by_replacing(spec: WorldSpec, path: Path) -> str:
    """Say in a few words what saving the spec's world at a path would destroy. The result is empty if nothing."""
    if not spec.comes_from(path):
        return ""
    if real_path(path) != real_path(spec.files[0]):
        return "a part of the SOURCE"
    if spec.scenario:
        return "a scenario"
    for content in spec.contents:
        if isinstance(content, PlacedPattern):
            return _lost_of_pattern(content.pattern, spec, path)
        if isinstance(content, snapshot.Snapshot):
            if path.suffix.lower() != snapshot.SUFFIX:
                return "a snapshot, of which a pattern holds only the cells"
            return "a checkpoint's record of its run" if content.header.get("run") else ""
    return "the text of a model, a rule table or events"


def _lost_of_pattern(pattern: Pattern, spec: WorldSpec, path: Path) -> str:
    if pattern.format not in {each.name for each in WRITABLE.values()}:
        return f"a file in a format that Ferment only reads ({pattern.format})"
    if not format_to_write(path):
        return "a pattern whose name is not that of its format"
    if pattern.table:
        return f"the name of its rule, {pattern.table}"
    marks = pattern.with_marks
    last = spec.model.field(spec.model.pattern_name, spec.setup.parameters).limits[1]
    if marks and (marks.highest_state > last or not spec.model.pattern_field or holds_two_states(path)):
        return "the pattern's marks"
    return pattern.left_out
