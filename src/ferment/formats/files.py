"""Reads a pattern in any format, and saves a world in the format that a file's name asks for."""

import re
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

from ferment.core.model.base import Model
from ferment.core.search_path import Excerpt, SearchPath, texts_in
from ferment.core.simulation.simulation import Simulation
from ferment.formats import arrays
from ferment.formats.archives import open_file
from ferment.formats.patterns import detection
from ferment.formats.patterns.bounds import EXACT_BOUNDS, bounded_size, bounds_text, size_in_golly, top_left
from ferment.formats.patterns.export import Export, Unfit
from ferment.formats.patterns.pattern import MAX_COMMENT_TEXT, Pattern, as_comment
from ferment.formats.patterns.registry import WRITABLE, format_to_write
from ferment.formats.patterns.rle import notes
from ferment.formats.snapshot import snapshot
from ferment.formats.snapshot.records import is_container
from ferment.geometry.grid import Box, Cells
from ferment.geometry.topology import Topology
from ferment.models import model_for_rule, stored_model
from ferment.models.life.rules.lookup import asks_for_marks
from ferment.models.life.rules.rule import SUPER_STATES
from ferment.models.life.rules.tables.finding import split_tables
from ferment.models.life.rules.tables.rule_file import has_transitions
from ferment.util.errors import BadInput, FermentWarning, warn
from ferment.util.files import atomic_write, require_writable
from ferment.util.text import tidy

MAX_HASH_LINES = 1_000_000  # each is read on its own, and gzip can pack millions into a few kilobytes
COMMENT = rb"^[ \t]*(?:#[CNOD!] |!(?!Rule:)).*"
SAVED_BY_FERMENT = re.compile(
    rb"(?m)^(?:%b$|\[M2\] \(Ferment\)|!Rule: .*\n!Position: .*\n!Generation: )" % re.escape(EXACT_BOUNDS.encode())
)
FORUM_MARKUP = re.compile(rb"(?m)(%b)|```\w*|^~~~\w*$|\[/?code\]" % COMMENT)


def read_pattern(path: Path, rule: str | None = None, running: Model[Any] | None = None) -> Pattern:
    """Read a pattern file, which may be in an archive. The arguments are as for `parse_pattern`."""
    file = open_file(path)
    search_path = SearchPath(archived=file.archived)
    return parse_pattern(file.data, str(file.path), rule, folder=file.folder, running=running, search_path=search_path)


def parse_pattern(
    data: bytes,
    name: str,
    rule: str | None = None,
    *,
    folder: Path | None = None,
    running: Model[Any] | None = None,
    search_path: SearchPath | None = None,
) -> Pattern:
    """Read a pattern from a file's bytes, in any format. `name` is what messages call the file.

    `rule` is the user's own choice, which excuses a header that cannot be used. A rule table or a model file that the
    pattern names is looked for in `folder` and on `search_path`, unless it is the model that is `running`.
    """
    if is_container(data):
        raise BadInput(f"{name}: this is a snapshot, and a pattern is needed here. Save its cells as .rle.")
    search_path = (search_path or SearchPath()).beside(folder)
    if binary := detection.binary_format(data):
        pattern = _blank(name, rule, folder, running, search_path)
        detection.read_as(binary, data, pattern)
        return pattern
    if foreign := detection.foreign_kind(data):
        raise BadInput(f"{name}, line 1: {foreign}")
    data = tidy(data, COMMENT)
    if b"```" in data or b"~~~" in data or b"[code" in data or b"[/code" in data:
        data = FORUM_MARKUP.sub(rb"\1", data)
    if data.count(b"\n#") + data.count(b"\n!#") > MAX_HASH_LINES:
        raise BadInput(f"{name}: its # lines pass the limit of {MAX_HASH_LINES:,}. Save the pattern as RLE.")
    data, tagged, tagged_line = notes.split_tagged(data)
    is_mcell = data.lstrip().startswith(b"#MC")  # whose description may run on to a line that starts with anything
    data, tables = (
        (data, []) if is_mcell and b"@TABLE" not in data and b"@TREE" not in data else split_tables(data, name)
    )
    tagged, tagged_tables = split_tables(tagged, name, tagged_line)
    tables += tagged_tables
    pattern = _blank(name, rule, folder, running, _with_tables(search_path, tables))
    pattern.exact_bounds = bool(SAVED_BY_FERMENT.search(data, 0, 2 * MAX_COMMENT_TEXT))
    if not data or data.isspace():
        raise BadInput(f"{name}: the file is empty.")
    blank = replace(pattern, parts=[], comments=[], keeps_marks=True)
    detection.read_text(data, pattern)
    _keep_notes(pattern, f"{tagged.decode()}\n{pattern.notes}", [table.text for _, table in tables])
    if pattern.marked:
        _add_marks(data, pattern, blank)
    return pattern


def _with_tables(search_path: SearchPath, tables: list[tuple[str, Excerpt]]) -> SearchPath:
    """Add a file's rule tables to a search path. Of two with one name the first counts, unless it is only colours."""
    usable = {name: table for name, table in reversed(tables) if has_transitions(table.text)}
    return replace(search_path, inside={**search_path.inside, **dict(reversed(usable.items()))})


def _keep_notes(pattern: Pattern, words: str, tables: list[str]) -> None:
    """Keep the text and the rule tables as notes, but for the table that the rule names, which the world carries."""
    running = [each.text for each in texts_in(pattern.values)]
    if tables:
        words = re.sub("\n{3,}", "\n\n", words)  # where they stood
    pattern.add_notes(notes.joined(words, (text for text in tables if text not in running)))


def _blank(
    name: str, rule: str | None, folder: Path | None, running: Model[Any] | None, search_path: SearchPath
) -> Pattern:
    pattern = Pattern(name, rule_override=rule, folder=folder, running=running, search_path=search_path)
    if rule is not None:  # it stands in if the file names no rule
        pattern.model = model_for_rule(rule, folder, running)
        pattern.marked = asks_for_marks(rule)
        pattern.values = pattern.model.with_files(pattern.model.pattern_files.read_rule(rule), search_path)
    return pattern


def _add_marks(data: bytes, pattern: Pattern, blank: Pattern) -> None:
    """Read a History or Super file again into `blank`, this time with its marks, and attach that to the pattern."""
    with warnings.catch_warnings(action="ignore", category=FermentWarning):  # the first reading has given them
        detection.read_text(data, blank)
    pattern.with_marks = blank
    pattern.position = blank.position
    blank.check_states(SUPER_STATES)
    pattern.model = blank.model = pattern.model.with_marks(pattern.parameters, pattern.mark_states)


def export(simulation: Simulation, *, marks: bool = True) -> Export:
    """Return a whole world for a writer. As in Golly's files, under B0 its cells are those unlike the background."""
    box = simulation.extents.occupied if marks else simulation.extents.live
    grid = simulation.grid
    cells = export_box(simulation, box, marks=marks)
    rule = cells.rule
    position = box
    if simulation.topology != Topology.OPEN:
        rule += bounds_text(simulation.topology, grid.size)
        position = box.moved(*top_left(bounded_size(simulation.topology, grid.size)))
    lines = [line for text in simulation.comments for line in _plain_lines(text)]
    comments = tuple(as_comment(line) for line in lines if not notes.is_note(line))
    # The search path has the table that came inside the world's file, even if the rule has been changed since.
    tables = [cells.appendix, *(table.text for table in simulation.search_path.inside.values())]
    cells = replace(cells, appendix=notes.with_tables(filter(notes.is_note, lines), tables))
    if size_in_golly(grid.size, simulation.topology, simulation.parameters) != grid.size:
        comments += (EXACT_BOUNDS,)
    return replace(cells, rule=rule, box=position, generation=simulation.generation, comments=comments)


def require_states(simulation: Simulation) -> None:
    if not simulation.states:
        cause = f"pattern files hold states, and {simulation.model.title}'s cells are amounts"
        raise BadInput(f"{cause}. Save it as {snapshot.SUFFIX}, or for numpy as .npy or .npz.")


def export_box(simulation: Simulation, box: Box, *, marks: bool = True) -> Export:
    """Return one box of a world for a writer, with the rule but no bounds, position or comments."""
    model = simulation.model
    require_states(simulation)
    if model.pattern_field and not marks:
        model = stored_model(model.name, model.text)  # its variant with no marks
    read_cells = simulation.reader.as_saved if marks else simulation.reader.pattern

    def read(part: Box) -> Cells:
        cells = read_cells(part.moved(box.x, box.y))
        if model.text and cells.max(initial=0) >= simulation.states:
            raise BadInput(f"some cells are in no state, which a pattern cannot hold. Save it as {snapshot.SUFFIX}.")
        return cells

    return Export(
        model.pattern_files.header_rule(simulation.parameters),
        simulation.saved_states if marks else simulation.states,
        Box(0, 0, *box.size),
        [part.moved(-box.x, -box.y) for part in simulation.extents.boxes_in(box)],
        read,
        appendix=model.pattern_files.rule_appendix(simulation.parameters),
    )


def _plain_lines(text: str) -> list[str]:
    """Split a comment into lines that a text file can hold. A snapshot's comments may hold anything."""
    return re.split(r"\r\n?|\n", text.encode(errors="backslashreplace").decode())


def check_destination(path: Path) -> None:
    """Refuse a name that `save` could not write to."""
    if not format_to_write(path) and not arrays.is_array_file(path) and path.suffix.lower() != snapshot.SUFFIX:
        raise BadInput(
            f"{path}: the suffix picks the format. Use {snapshot.SUFFIX} for the whole world, "
            f"or {' or '.join(WRITABLE)} for its cells, with .gz to pack them. For numpy, use .npy or .npz."
        )
    require_writable(path)


def save(simulation: Simulation, path: Path) -> None:
    """Write a world as a snapshot, a pattern or arrays, by the file's suffix."""
    check_destination(path)
    if arrays.is_array_file(path):
        arrays.write_arrays(simulation, path)
        return
    chosen = format_to_write(path)
    if not (chosen and chosen.write):
        snapshot.write_snapshot(simulation, path)
        return
    pieces = chosen.write(export(simulation, marks=not chosen.two_states))
    try:
        with atomic_write(path) as file:
            file.writelines(pieces)
    except Unfit as error:
        raise Unfit(f"{path}: {error}") from None
    if simulation.model.pattern_field and chosen.two_states:
        warn(f"{path}: this format holds only the live cells. To keep History's marks, use .rle.")
