"""From a rule's name to its table: inside the pattern's file, in a folder, or built in."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path, PureWindowsPath

from ferment.core.search_path import Excerpt, Named, SearchPath
from ferment.models.life.rules.notation.names import plain
from ferment.models.life.rules.tables.rule_file import LARGEST_TEXT, has_transitions, read_table
from ferment.models.life.rules.tables.table import TableError
from ferment.util.errors import BadSetting, quoted
from ferment.util.paths import as_path, data_folder, is_plain_file
from ferment.util.text import read_file, tidy

SUFFIX = ".rule"
OLD_SUFFIXES = {".table": "@TABLE", ".tree": "@TREE"}  # files that are that one section
TABLE_START = re.compile(rb"(?m)^[ \t]*@RULE[ \t]+(\S+)")
SECTION_START = re.compile(rb"(?m)^[ \t]*@([A-Z]+)\b")
TABLE_END = re.compile(rb"(?m)^[ \t]*(?:@RULE\b|[xX] *= *-?\d+[ ,]*[yY] *=|#CXRLE)")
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
    if names_a_file(name):
        return read_named(_file_at(name, search_path))
    for path in _files_named(name, search_path):
        search_path.require_inside(path, path.parent)
        excerpt = _read(path)
        if has_transitions(excerpt.text) or not built_in_text(name):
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
    try:
        return Named.of(read_table(excerpt.text).name, excerpt.text, path)
    except TableError as error:
        line = max(1, excerpt.line + error.line - 1)
        raise BadSetting(f"{excerpt.file}, line {line}: {error.cause}", "rule") from None


def _read(path: Path) -> Excerpt:
    return _excerpt(path, read_file(path, LARGEST_TEXT))


def _excerpt(path: Path, data: bytes) -> Excerpt:
    text = tidy(data, NO_WORDS).decode()
    if section := OLD_SUFFIXES.get(path.suffix.lower()):
        return Excerpt(f"@RULE {PureWindowsPath(path).stem}\n{section}\n{text}", str(path), -1)
    start = max(0, text.find("@RULE"))  # words may stand above it, as in a post
    return Excerpt(text[start:], str(path), 1 + text.count("\n", 0, start))


def _file_at(name: str, search_path: SearchPath) -> Path:
    path = as_path(name)
    if search_path.confined:
        written = PureWindowsPath(name)  # which knows both slashes and drives, so that all systems refuse the same
        if written.anchor or ".." in written.parts or name.startswith("~"):
            raise BadSetting(f"rule {quoted(name)}: a pattern may not name a file outside its own folder.", "rule")
    elif is_plain_file(path):
        return path
    for folder in search_path.folders:
        search_path.require_inside(folder / name, folder)
        if is_plain_file(folder / name):
            return folder / name
    raise BadSetting(f"rule {quoted(name)}: there is no such file.", "rule")


def _files_named(name: str, search_path: SearchPath) -> Iterator[Path]:
    """In any case of letters, as most patterns were made where that does not matter."""
    stem = re.sub(r"[/\\]", "_", name)
    for folder in search_path.folders:
        for suffix in (SUFFIX, *OLD_SUFFIXES):
            with suppress(OSError):
                paths = [path for path in folder.iterdir() if path.name.lower() == (stem + suffix).lower()]
                yield from filter(is_plain_file, sorted(paths, key=lambda path: (path.stem != stem, path)))
