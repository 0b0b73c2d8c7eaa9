"""Finding the drawings in history that are in no file, and making their worlds again."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from ferment.app.undo.checkpoints import CheckpointStore, HistoryPosition
from ferment.app.undo.segments import Drawing, Segment, WorldRun
from ferment.core.simulation.edits import Configure, Limit, MovePointer, Resize
from ferment.core.simulation.remodel import Remodel
from ferment.core.simulation.simulation import Edit, Simulation
from ferment.gl.shaders import Shaders


class UnsavedDrawing(NamedTuple):
    drawing: Drawing
    run: WorldRun
    position: HistoryPosition  # before the world ran on, if history reaches that far back


def draws(edit: Edit) -> bool:
    """Return whether an edit changes cells by the user's hand, as opposed to the rule, the model or the grid."""
    return not isinstance(edit, Configure | Limit | MovePointer | Remodel | Resize)


def mark_last_saved(segments: list[Segment]) -> None:
    """Mark the last segment's drawing as saved, and its run's earlier ones as not, since the file now lacks them."""
    saved = segments[-1]
    for segment in segments:
        if segment.drawing and segment.run is saved.run:
            segment.drawing.saved = segment.drawing is saved.drawing


def set_undone(segments: list[Segment], undone: bool) -> None:
    for segment in segments:
        if segment.drawing:
            segment.drawing.undone = undone


def find_unsaved(segments: list[Segment], current: WorldRun) -> list[UnsavedDrawing]:
    """Return each run's last drawing if that is unsaved: the current run's first, and then the latest first."""
    worlds: dict[WorldRun, list[tuple[int, Drawing]]] = {current: []}
    for index, segment in reversed(list(enumerate(segments))):
        if segment.drawing and not (segment.drawing.undone and segment.run is current):
            worlds.setdefault(segment.run, []).append((index, segment.drawing))
    found = []
    seen: set[Drawing] = set()  # Reset carries a drawing into another world
    for run, drawn in worlds.items():
        last = drawn[0][1] if drawn else None
        if last and not last.saved and last not in seen and (run is current or not last.autosaved):
            positions = [HistoryPosition(index, segments[index].first) for index, drawing in drawn if drawing is last]
            # The last of the earliest, so that a rule chosen after drawing is included.
            position = next(each for each in positions if each.generation == positions[-1].generation)
            found.append(UnsavedDrawing(last, run, position))
        seen.update(drawing for _, drawing in drawn)
    return found


def find_dropped(
    segments: list[Segment], current: WorldRun, start: HistoryPosition, end: int
) -> Iterator[UnsavedDrawing]:
    """Yield the unsaved drawings that would be lost if only the part from `start` up to the segment `end` stayed."""
    staying = {segment.drawing for segment in segments[start.segment : end]}
    for unsaved in find_unsaved(segments, current):
        # A later generation of the same world is not the drawing: it may have died out by then.
        has_run_on = unsaved.position < start and unsaved.position.generation < start.generation
        if not unsaved.drawing.autosaved and (has_run_on or unsaved.drawing not in staying):
            yield unsaved


@contextmanager
def replayed(
    segments: list[Segment], checkpoints: CheckpointStore, goal: HistoryPosition, shaders: Shaders
) -> Iterator[Simulation]:
    """Make the world at a position again in a new Simulation, so that the running one stays as it is."""
    start, saved = checkpoints.last_before(goal)
    original = segments[goal.segment].run.simulation
    with closing(Simulation(saved.model, saved.setup, original.engine_name, shaders)) as world:
        world.comments = original.comments
        world.search_path = original.search_path
        saved.restore(world)
        for segment in segments[start.segment + 1 : goal.segment + 1]:
            assert segment.edit  # a new world has a checkpoint, and that would have been nearer
            world.step(segment.first - world.generation)
            world.apply(segment.edit)
        world.step(goal.generation - world.generation)
        yield world
