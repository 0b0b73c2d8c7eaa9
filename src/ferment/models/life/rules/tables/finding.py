"""From a rule's name to its table: inside the pattern's file or archive, in a folder, built in, or among Golly's."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path, PureWindowsPath

from ferment.core.search_path import Excerpt, Named, SearchPath
from ferment.models.life.rules.notation.names import plain
from ferment.models.life.rules.tables.golly import golly_folders, rules_beside_patterns
from ferment.models.life.rules.tables.rule_file import LARGEST_TEXT, has_name, has_transitions, read_table
from ferment.models.life.rules.tables.table import TableError
from ferment.util.archive import archived_at, on_disk
from ferment.util.errors import BadSetting, quoted, warn
from ferment.util.paths import as_path, data_folder, is_plain_file
from ferment.util.text import read_file, tidy

SUFFIX = ".rule"
OLD_SUFFIXES = {".table": "@TABLE", ".tree": "@TREE"}  # files that are that one section
TABLE_START = re.compile(rb"(?m)^[ \t]*@RULE[ \t]+(\S+)")
SECTION_START = re.compile(rb"(?m)^[ \t]*@([A-Z]+)\b")
TABLE_END = re.compile(rb"(?m)^[ \t]*(?:@RULE\b|[xX] *= *-?\d+[ ,]*[yY] *=|#CXRLE)")
LONGEST_OPENING = 256  # bytes in which a rule file under another suffix must say "@RULE"
NO_WORDS = rb"\A\Z"  # that must be kept as they are


@cache
def built_in_tables() -> dict[str, Path]:
    return {path.stem: path for path in sorted((data_folder("config") / "rules").glob(f"*{SUFFIX}"))}


@cache
def built_in_text(name: str) -> str | None:
    found = (path for known, path in built_in_tables().items() if plain(known) == plain(name))
    return next((path.read_text("utf-8") for path in found), None)


def split_tables(data: bytes, file: str, line: int = 1) -> tuple[bytes, list[tuple[str, Excerpt]]]:
    """A tidied pattern file with blank lines in place of its tables, and those tables with their names.

    A table runs to the next one or to a pattern's header, unless that is an example in the table's description.
    """
    if b"@RULE" not in data:
        return data, []
    others = []
    tables = []
    end = 0
    while start := TABLE_START.search(data, end):
        others.append(data[end : start.start()])
        line += others[-1].count(b"\n")
        section = SECTION_START.search(data, start.end())
        description_end = section.end() if section and section[1] != b"RULE" else start.end()
        following = TABLE_END.search(data, description_end)
        end = following.start() if following else len(data)
        text = data[start.start() : end]
        tables.append((start[1].decode(), Excerpt(text.decode(), file, line)))
        others.append(b"\n" * text.count(b"\n"))
        line += len(others[-1])
    return b"".join([*others, data[end:]]), tables


def names_a_file(rule: str) -> bool:
    return Path(rule.strip()).suffix.lower() in (SUFFIX, *OLD_SUFFIXES)


def find_table(name: str, search_path: SearchPath) -> Named | None:
    """`name` may also be the path of a file. A built-in table is not looked for."""
    name = name.strip()
    if name in search_path.inside:
        return checked(search_path.inside[name])
    for excerpt, path in chain(_archived(name, search_path), _in_folders(name, search_path)):
        if has_transitions(excerpt.text) or not built_in_text(name):
            return checked(excerpt, path)
    return None


def find_in_golly(name: str, search_path: SearchPath) -> Named | None:
    """Golly also has files that only give colours to its built-in rules, and those are passed over."""
    nearby = tuple(rules for folder in search_path.folders for rules in rules_beside_patterns(folder))
    installed = SearchPath(folders=tuple(golly_folders()))
    for excerpt, path in chain(_in_folders(name, replace(search_path, folders=nearby)), _in_folders(name, installed)):
        if has_transitions(excerpt.text):
            return checked(excerpt, path)
    return None


def as_table(path: Path, data: bytes) -> Named | None:
    """If a SOURCE is a rule file, and not a pattern that comes after its rule."""
    if path.suffix.lower() == SUFFIX or (data.lstrip().startswith(b"@RULE") and not re.search(rb"(?m)^x ?=", data)):
        return checked(_excerpt(path, data), path)
    return None


def read_named(path: Path) -> Named:
    return checked(_read(path), path)


def checked(excerpt: Excerpt, path: Path | None = None) -> Named:
    def place(line: int) -> str:
        return f"{excerpt.file}, line {max(1, excerpt.line + line - 1)}"

    try:
        table = read_table(excerpt.text)
    except TableError as error:
        raise BadSetting(f"{place(error.line)}: {error.cause}", "rule") from None
    if table.trees.strays:
        (line, stray), *others = table.trees.strays
        more = f" The table has {len(others):,} more such places." if others else ""
        warn(f"{place(line)}: {quoted(stray)} does not belong here. As in Golly, it is passed over.{more}")
    return Named.of(table.name, excerpt.text, path)


def _archived(name: str, search_path: SearchPath) -> Iterator[tuple[Excerpt, None]]:
    """As in Golly, a table may be in any of an archive's folders. The one nearest to the pattern comes first.

    Under an odd suffix, it is known by its content. A path that the user gives never means a file in the archive.
    """
    if not (pattern := search_path.archived) or (names_a_file(name) and not search_path.confined):
        return
    archive = pattern.archive
    stem = re.escape(Path(name).stem if names_a_file(name) else _stem_for(name))
    found = [each for each in archive.names if re.fullmatch(rf"(?i)(.*/)?{stem}\.([a-z]+|rule\.txt)", each)]
    for each in sorted(found, key=lambda each: (pattern.distance_to(each), not each.lower().endswith(SUFFIX))):
        if names_a_file(each) or archive.start_of(each, LONGEST_OPENING).lstrip().startswith(b"@RULE"):
            yield _excerpt(archive.path / each, archive.read(each, LARGEST_TEXT)), None


def _in_folders(name: str, search_path: SearchPath) -> Iterator[tuple[Excerpt, Path]]:
    if names_a_file(name):
        path = _file_at(name, search_path)
        yield _read(path), path
        return
    for path in _files_named(name, search_path):
        search_path.require_inside(path, path.parent)
        yield _read(path), path


def _stem_for(name: str) -> str:
    return re.sub(r"[/\\]", "_", name)


def _read(path: Path) -> Excerpt:
    archived = archived_at(path)
    return _excerpt(path, archived.read(LARGEST_TEXT) if archived else read_file(path, LARGEST_TEXT))


def _excerpt(path: Path, data: bytes) -> Excerpt:
    text = tidy(data, NO_WORDS).decode()
    own_name = f"@RULE {PureWindowsPath(path).stem}\n"
    if section := OLD_SUFFIXES.get(path.suffix.lower()):
        return Excerpt(f"{own_name}{section}\n{text}", str(path), -1)
    start = max(0, text.find("@RULE"))  # words may stand above it, as in a post
    if has_transitions(text) and not (has_name(text[start:]) and has_transitions(text[start:])):
        return Excerpt(own_name + text, str(path), 0)  # Golly goes by the file's name alone
    return Excerpt(text[start:], str(path), 1 + text.count("\n", 0, start))


def _file_at(name: str, search_path: SearchPath) -> Path:
    path = as_path(name)
    if search_path.confined:
        written = PureWindowsPath(name)  # which knows both slashes and drives, so that all systems refuse the same
        if written.anchor or ".." in written.parts or name.startswith("~"):
            raise BadSetting(f"rule {quoted(name)}: a pattern may not name a file outside its own folder.", "rule")
    elif is_plain_file(on_disk(path)):
        return path
    for folder in search_path.folders:
        search_path.require_inside(folder / name, folder)
        if is_plain_file(on_disk(folder / name)):
            return folder / name
    raise BadSetting(f"rule {quoted(name)}: there is no such file.", "rule")


def _files_named(name: str, search_path: SearchPath) -> Iterator[Path]:
    """In any case of letters, as most patterns were made where that does not matter."""
    stem = _stem_for(name)
    for folder in search_path.folders:
        for suffix in (SUFFIX, *OLD_SUFFIXES):
            with suppress(OSError):
                paths = [path for path in folder.iterdir() if path.name.lower() == (stem + suffix).lower()]
                yield from filter(is_plain_file, sorted(paths, key=lambda path: (path.stem != stem, path)))
