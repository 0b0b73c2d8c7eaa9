"""Finding the drawings in history that are in no file, and making their worlds again."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from ferment.app.history.checkpoints import CheckpointStore, Moment
from ferment.app.history.segments import Chapter, Drawing, Segment
from ferment.core.simulation.edits import Configure, Limit, Resize
from ferment.core.simulation.remodel import Remodel
from ferment.core.simulation.simulation import Edit, Simulation
from ferment.gl.shaders import Shaders


class Unsaved(NamedTuple):
    drawing: Drawing
    chapter: Chapter
    moment: Moment  # before the world ran on, if history reaches that far back


def draws(edit: Edit) -> bool:
    return not isinstance(edit, Configure | Limit | Remodel | Resize)


def find_unsaved(segments: list[Segment], current: Chapter) -> list[Unsaved]:
    """The last drawing of each world: first the current world's, and then the latest."""
    worlds: dict[Chapter, list[tuple[int, Drawing]]] = {current: []}
    for index, segment in reversed(list(enumerate(segments))):
        if segment.drawing and not (segment.drawing.undone and segment.chapter is current):
            worlds.setdefault(segment.chapter, []).append((index, segment.drawing))
    found = []
    seen: set[Drawing] = set()  # Reset carries a drawing into another world
    for chapter, drawn in worlds.items():
        last = drawn[0][1] if drawn else None
        if last and not last.saved and last not in seen and (chapter is current or not last.kept):
            moments = [Moment(index, segments[index].first) for index, drawing in drawn if drawing is last]
            # The last of the earliest, so that a rule chosen after drawing is included.
            moment = next(each for each in moments if each.generation == moments[-1].generation)
            found.append(Unsaved(last, chapter, moment))
        seen.update(drawing for _, drawing in drawn)
    return found


def find_dropped(segments: list[Segment], current: Chapter, start: Moment, end: int) -> Iterator[Unsaved]:
    """Those that history would lose if only the part from `start` up to the segment `end` stayed."""
    staying = {segment.drawing for segment in segments[start.segment : end]}
    for unsaved in find_unsaved(segments, current):
        # A later generation of the same world is not the drawing: it may have died out by then.
        has_run_on = unsaved.moment < start and unsaved.moment.generation < start.generation
        if not unsaved.drawing.kept and (has_run_on or unsaved.drawing not in staying):
            yield unsaved


@contextmanager
def replayed(
    segments: list[Segment], checkpoints: CheckpointStore, goal: Moment, shaders: Shaders
) -> Iterator[Simulation]:
    """A world of its own, so that the running one stays as it is."""
    start, saved = checkpoints.last_before(goal)
    original = segments[goal.segment].chapter.simulation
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
