"""Chooses the reader by a file's content, and the writer by its name."""

import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ferment.core.model.base import Model
from ferment.core.search_path import Excerpt, SearchPath, texts_in
from ferment.core.simulation.simulation import Simulation
from ferment.formats.patterns import detection, life106, picture, plaintext
from ferment.formats.patterns.bounds import EXACT_BOUNDS, bounded_size, bounds_text, size_in_golly, top_left
from ferment.formats.patterns.export import Export
from ferment.formats.patterns.macrocell import writer as macrocell_writer
from ferment.formats.patterns.pattern import MAX_COMMENT_TEXT, Pattern, as_comment
from ferment.formats.patterns.rle import notes, rle
from ferment.formats.snapshot import snapshot
from ferment.formats.snapshot.records import is_container
from ferment.geometry.grid import Box, Cells
from ferment.geometry.topology import Topology
from ferment.models import DEFAULT_MODEL, model_for_rule
from ferment.models.life.rules.lookup import asks_for_marks
from ferment.models.life.rules.rule import SUPER_STATES
from ferment.models.life.rules.tables.finding import split_tables
from ferment.models.life.rules.tables.rule_file import has_transitions
from ferment.util.errors import BadInput, FermentWarning, warn
from ferment.util.files import atomic_write, require_writable
from ferment.util.paths import format_suffix
from ferment.util.text import read_file, tidy

WRITERS: dict[str, Callable[[Export], Iterator[bytes]]] = {
    ".rle": rle.write,
    ".mc": macrocell_writer.write,
    **dict.fromkeys(plaintext.SUFFIXES, plaintext.write),
    **dict.fromkeys(life106.SUFFIXES, life106.write),
}
WRITTEN_FORMATS = ("RLE", "macrocell", "plaintext", "Life 1.06")  # as their readers name them
TWO_STATE_WRITERS = (plaintext.write, life106.write)
MAX_HASH_LINES = 1_000_000  # each is read on its own, and gzip can pack millions into a few kilobytes
COMMENT = rb"^[ \t]*(?:#[CNOD!] |!(?!Rule:)).*"
SAVED_BY_FERMENT = re.compile(
    rb"(?m)^(?:%b$|\[M2\] \(Ferment\)|!Rule: .*\n!Position: .*\n!Generation: )" % re.escape(EXACT_BOUNDS.encode())
)
FORUM_MARKUP = re.compile(rb"(?m)(%b)|```\w*|\[/?code\]" % COMMENT)


def read_pattern(path: Path, rule: str | None = None, running: Model[Any] | None = None) -> Pattern:
    """`rule` is the user's own choice of rule, which excuses a header that cannot be used."""
    return parse_pattern(read_file(path), str(path), rule, folder=path.parent, running=running)


def parse_pattern(
    data: bytes,
    name: str,
    rule: str | None = None,
    *,
    folder: Path | None = None,
    running: Model[Any] | None = None,
    search_path: SearchPath | None = None,
) -> Pattern:
    if is_container(data):
        raise BadInput(f"{name}: this is a snapshot, and a pattern is needed here. Save its cells as .rle.")
    search_path = (search_path or SearchPath()).beside(folder)
    if picture.SIGNATURE.match(data):
        pattern = _blank(name, rule, folder, running, search_path)
        picture.read(data, pattern)
        return pattern
    data = tidy(data, COMMENT)
    if b"```" in data or b"[code" in data or b"[/code" in data:
        data = FORUM_MARKUP.sub(rb"\1", data)
    if data.count(b"\n#") + data.count(b"\n!#") > MAX_HASH_LINES:
        raise BadInput(f"{name}: its # lines pass the limit of {MAX_HASH_LINES:,}. Save the pattern as RLE.")
    data, tagged, tagged_line = notes.split_tagged(data)
    data, tables = split_tables(data, name)
    tagged, tagged_tables = split_tables(tagged, name, tagged_line)
    tables += tagged_tables
    pattern = _blank(name, rule, folder, running, _with_tables(search_path, tables))
    pattern.exact_bounds = bool(SAVED_BY_FERMENT.search(data, 0, 2 * MAX_COMMENT_TEXT))
    if not data or data.isspace():
        raise BadInput(f"{name}: the file is empty.")
    if re.match(rb"(?i)\s*<(!doctype|html|head|body|\?xml)", data):
        raise pattern.error(1, "this is a web page, not a pattern. Save the pattern's own text or file.")
    if data.startswith(b"PK\3\4"):
        raise pattern.error(1, "this is a zip archive. Unpack it and open a pattern from it.")
    blank = replace(pattern, parts=[], comments=[], keeps_marks=True)
    detection.read(data, pattern)
    _keep_notes(pattern, f"{tagged.decode()}\n{pattern.notes}", [table.text for _, table in tables])
    if pattern.marked:
        _add_marks(data, pattern, blank)
    return pattern


def _with_tables(search_path: SearchPath, tables: list[tuple[str, Excerpt]]) -> SearchPath:
    """Of two with one name the first counts, unless it only gives colours."""
    usable = {name: table for name, table in reversed(tables) if has_transitions(table.text)}
    return replace(search_path, inside={**search_path.inside, **dict(reversed(usable.items()))})


def _keep_notes(pattern: Pattern, words: str, tables: list[str]) -> None:
    """The table that the rule names goes with the world anyway."""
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
    with warnings.catch_warnings(action="ignore", category=FermentWarning):  # the first reading has given them
        detection.read(data, blank)
    pattern.with_marks = blank
    pattern.position = blank.position
    blank.check_states(SUPER_STATES)
    pattern.model = blank.model = pattern.model.with_marks(pattern.parameters, pattern.mark_states)


def export(simulation: Simulation, *, marks: bool = True) -> Export:
    """A world as Golly's files hold it: under B0, the cells that differ from the background."""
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
    # The shelf has the table that came inside the world's file, even if the rule has been changed since.
    tables = [cells.appendix, *(table.text for table in simulation.search_path.inside.values())]
    cells = replace(cells, appendix=notes.with_tables(filter(notes.is_note, lines), tables))
    if size_in_golly(grid.size, simulation.topology, simulation.parameters) != grid.size:
        comments += (EXACT_BOUNDS,)
    return replace(cells, rule=rule, box=position, generation=simulation.generation, comments=comments)


def require_states(simulation: Simulation) -> None:
    if not simulation.states:
        cause = f"pattern files hold states, and {simulation.model.title}'s cells are amounts"
        raise BadInput(f"{cause}. Save it as {snapshot.SUFFIX}.")


def export_box(simulation: Simulation, box: Box, *, marks: bool = True) -> Export:
    """Some of its cells, with their rule alone."""
    model = simulation.model
    require_states(simulation)
    if model.pattern_field and not marks:
        model = DEFAULT_MODEL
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
    """A snapshot's comments may hold what no text file can."""
    return re.split(r"\r\n?|\n", text.encode(errors="backslashreplace").decode())


def check_destination(path: Path) -> None:
    if format_suffix(path) not in WRITERS and path.suffix.lower() != snapshot.SUFFIX:
        raise BadInput(
            f"{path}: the suffix picks the format. Use {snapshot.SUFFIX} for the whole world, "
            f"or {' or '.join(WRITERS)} for its cells, with .gz to pack them."
        )
    require_writable(path)


def save(simulation: Simulation, path: Path) -> None:
    check_destination(path)
    if path.suffix.lower() == snapshot.SUFFIX:
        snapshot.write_snapshot(simulation, path)
        return
    writer = WRITERS[format_suffix(path)]
    pieces = writer(export(simulation, marks=writer not in TWO_STATE_WRITERS))
    try:
        with atomic_write(path) as file:
            file.writelines(pieces)
    except plaintext.Unfit as error:
        raise plaintext.Unfit(f"{path}: {error}") from None
    if simulation.model.pattern_field and writer in TWO_STATE_WRITERS:
        warn(f"{path}: this format holds only the live cells. To keep History's marks, use .rle.")
