"""The text of a .rule file, which is sections that each begin with a line such as @TABLE."""

import re
from functools import lru_cache

from ferment.models.life.rules.tables import looks, nodes, transitions
from ferment.models.life.rules.tables.table import Line, Table, TableError
from ferment.util.errors import printable, quoted

LARGEST_TEXT = 1 << 23
LONGEST_ABOUT = 600
# As in Golly, any line that starts with @ ends a section. So does the end of a post's block of code.
SECTION = re.compile(r"[ \t]*@([A-Z]+)\b|@|```|~~~|\[/code\]")
HEAD = re.compile(r"(?m)^[ \t]*@RULE[ \t]+(\S+)")
READERS = {"TABLE": transitions.read, "TREE": nodes.read}


def is_rule_file(text: str) -> bool:
    return bool(re.match(r"\s*@RULE\b", text))


def has_name(text: str) -> bool:
    """Whether it has a @RULE line with a name that a pattern's header could hold."""
    head = HEAD.search(text)
    return head is not None and ":" not in head[1] and len(head[1]) <= 200 and head[1].isprintable()


def has_transitions(text: str) -> bool:
    """A file without any only gives colours to a rule that Golly knows."""
    return bool(re.search(r"(?m)^[ \t]*@(TABLE|TREE)\b", text))


@lru_cache(maxsize=64)
def read_table(text: str) -> Table:
    if len(text) > LARGEST_TEXT:
        raise TableError(1, f"a rule file can have at most {LARGEST_TEXT:,} characters.")
    sections = _sections(text)
    head = HEAD.search(text)
    if not head:
        raise TableError(1, 'a rule file must begin with its name, as in "@RULE WireWorld".')
    if not has_name(text):
        raise TableError(1, f"{quoted(head[1])} cannot name a rule. Use letters, digits, - and _.")
    kind = next((name for name in sections if name in READERS), None)
    if kind is None:
        raise TableError(1, "this rule has neither a @TABLE nor a @TREE.")
    first_line, lines = sections[kind]
    trees = READERS[kind](lines, first_line)
    states = trees.levels[0].shape[1]
    names, colours, about = (sections.get(name, (0, []))[1] for name in ("NAMES", "COLORS", "RULE"))
    return Table(
        head[1], text, trees, _opening(about), looks.read_names(names, states), looks.read_inks(colours, states)
    )


def _sections(text: str) -> dict[str, tuple[int, list[Line]]]:
    """The line on which each begins, and its others. Of two with one name, the first counts."""
    sections: dict[str, tuple[int, list[Line]]] = {}
    lines: list[Line] = []
    for number, line in enumerate(text.split("\n"), 1):
        if match := SECTION.match(line):
            lines = []
            sections.setdefault(match[1] or "", (number, lines))
        elif content := line.partition("#")[0].strip():
            lines.append((number, content))
    return sections


def _opening(lines: list[Line]) -> str:
    """The first paragraph."""
    words = printable(" ".join(text for index, (number, text) in enumerate(lines) if number == lines[0][0] + index))
    return words if len(words) <= LONGEST_ABOUT else words[:LONGEST_ABOUT] + "..."
