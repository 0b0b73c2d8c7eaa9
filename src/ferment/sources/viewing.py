"""How a pattern's file asks to be viewed, in the coordinates of the world that it makes."""

from dataclasses import replace

from ferment.core.world_spec import WorldSpec
from ferment.formats.patterns.rle.notes import remarks
from ferment.formats.patterns.viewer_script import ViewerScript, read_script
from ferment.sources.contents import PlacedPattern


def viewer_script_of(spec: WorldSpec) -> ViewerScript:
    """Return LifeViewer's commands. If they set the view, X and Y are the place in its middle.

    A snapshot has none, though it keeps the comments: nothing says where its pattern first lay.
    """
    placed = spec.contents[0] if spec.contents and spec.comments else None
    if not isinstance(placed, PlacedPattern):
        return ViewerScript()
    pattern = placed.pattern
    script = read_script("\n".join(remarks(spec.comments)))
    width, height = pattern.header or (pattern.box.right, pattern.box.bottom)
    middle_x, middle_y = placed.x + width // 2, placed.y + height // 2
    values = script.values
    if script.sets_view:
        values = values | {"X": middle_x + values.get("X", 0), "Y": middle_y + values.get("Y", 0)}
    # LifeViewer measures labels from the pattern's top left, but on a bounded grid from its middle.
    left, top = (middle_x, middle_y) if pattern.bounds else (placed.x, placed.y)
    labels = [label._replace(x=left + label.x + 0.5, y=top + label.y + 0.5) for label in script.labels]
    return replace(script, values=values, labels=labels)
