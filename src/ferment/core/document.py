"""YAML and JSON settings files, read with a line number for every value.

Scalars stay text until the setting that owns them reads them, so YAML's own guesses (1e-3 as a word,
010 as octal, "no" as false) never apply.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Set
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import yaml

from ferment.geometry.grid import Size, parse_size, whole
from ferment.util.errors import BadInput, BadSetting, at, quoted, suggest
from ferment.util.text import tidy, without_fences

T = TypeVar("T")
SUFFIXES = (".yaml", ".yml", ".json")
OWN_WORDS = rb'description"?: .*|(?:file|source)"?: *"[^"\n]*"'
NULLS = ("null", "Null", "NULL", "~")
FILLER = re.compile(r"(?m)(?:^[ \t]*+#.*+\n){1,999}|\s{100,}+")
FIRST_LINE = re.compile(rb"(?m)^[ \t]*([^#\s].*)")
RLE_HEADER = re.compile(rb"(?mi)^[ \t]*x[ \t]*=[ \t]*-?[0-9]")
# A block of code in Markdown or in a forum's markup. It may lack its end, if it was copied only in part.
FENCED = re.compile(
    rb"(?ms)^(?P<indent>[ \t]*)(?:(?P<fence>```+|~~~+)[^\n`]*\n|\[code(?:=\w+)?\])"
    rb"(?P<code>.*?)(?:^(?P=indent)(?P=fence)|\[/code\]|\Z)"
)
MAX_DICT_VALUES, MAX_DICT_DEPTH = 200_000, 12
MAX_FILLER = 1 << 20  # characters of blank lines and comments, which the parser reads at a million a second


class Loader(yaml.BaseLoader):
    def compose_scalar_node(self, anchor: Any) -> yaml.ScalarNode:
        """JSON writes an emoji as two escapes, which YAML would leave as two halves."""
        node = super().compose_scalar_node(anchor)
        node.value = node.value.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
        return node


def is_document(path: Path, data: bytes) -> bool:
    start = _out_of_fence(tidy(data[:65536], OWN_WORDS))
    first = FIRST_LINE.search(start)
    is_pattern = bool(first and re.match(rb"(?i)x\s*=", first[1]))
    return _starts_like_document(start) or (path.suffix.lower() in SUFFIXES and not is_pattern)


def _starts_like_document(text: bytes) -> bool:
    first = FIRST_LINE.search(text)
    return bool(first and re.match(rb"\{|---|[a-z_]+:(\s|$)", first[1]))


def _out_of_fence(text: bytes) -> bytes:
    """Return the first document that a post holds in a block of code, on the lines that it has there."""
    if not _starts_like_document(text):
        header = RLE_HEADER.search(text)
        for block in FENCED.finditer(text):
            if header and header.end() <= block.end():  # what follows a pattern is its notes
                break
            if _starts_like_document(block["code"]):
                return b"\n" * text.count(b"\n", 0, block.start("code")) + block["code"]
    return without_fences(text)


@dataclass(frozen=True)
class Entry:
    """A value, with the file and the key that it came from."""

    file: str
    name: str
    node: yaml.Node
    line: int  # 0 in a dict from a script

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}" if self.line else f"{self.file}{self.node.start_mark.name}"

    @property
    def whereabouts(self) -> str:
        """Its place, for a message about another entry of the same file."""
        return f"on line {self.line}" if self.line else f"at {self.place}"

    def error(self, cause: str) -> BadInput:
        return BadInput(f"{self.place}: {cause}")

    @property
    def is_text(self) -> bool:
        return isinstance(self.node, yaml.ScalarNode)

    @property
    def is_null(self) -> bool:
        """As JSON means it: the same as leaving the key out."""
        return isinstance(self.node, yaml.ScalarNode) and self.node.style is None and self.node.value in NULLS

    @property
    def is_list(self) -> bool:
        return isinstance(self.node, yaml.SequenceNode)

    @property
    def text(self) -> str:
        if not self.is_text:
            raise self.error(f"{self.name} must be a single value, not a list or a group of keys.")
        return str(self.node.value)

    def read(self, parse: Callable[[str], T]) -> T:
        text = self.text
        with at(self.place):
            return parse(text)

    def whole(self, least: int | None = None, most: int | None = None) -> int:
        return self.read(lambda text: whole(as_integer(text), self.name, least, most))

    def one_of(self, choices: Collection[str]) -> str:
        word = self.text.strip().lower()
        if word not in choices:
            raise self.error(f"unknown {self.name} {quoted(self.text)}. {suggest(word, choices)}")
        return word

    def items(self) -> list["Entry"]:
        if not self.is_list:
            raise self.error(f"{self.name} must be a list.")
        return [Entry(self.file, self.name, node, node.start_mark.line + 1) for node in self.node.value]

    def keys(
        self,
        known: Collection[str] | None,
        elsewhere: Callable[[str], str] = lambda name: "",
        *,
        with_nulls: bool = False,
    ) -> dict[str, "Entry"]:
        """Return a group's entries by key. Those not `known` are refused, unless that is None.

        `elsewhere` may explain a key that stands in the wrong place.
        """
        if self.is_text and not self.text:
            return {}
        if not isinstance(self.node, yaml.MappingNode):
            raise self.error(f'{self.name} must be a group of keys, one to a line, as in "name: value".')
        found: dict[str, Entry] = {}
        for key, node in self.node.value:
            line = key.start_mark.line + 1
            name = Entry(self.file, "a key", key, line).text
            entry = Entry(self.file, name, node, line)
            if name in found:
                raise entry.error(f"{quoted(name)} is given twice, here and {found[name].whereabouts}.")
            if known is not None and name.partition(":")[0] in known and ":" in name:
                raise entry.error(f"{quoted(name)} needs a space after its colon.")
            if known is not None and name not in known:
                raise entry.error(elsewhere(name) or f"unknown key {quoted(name)}. {suggest(name, known)}")
            found[name] = entry
        return {name: entry for name, entry in found.items() if with_nulls or not entry.is_null}


def as_integer(text: str) -> Any:
    """The whole number that a text means, such as 3_000 or 1e4, else the text."""
    match = re.fullmatch(r"([-+]?[0-9][0-9_]{0,40})(?:\.0*)?(?:[eE]\+?([0-9]{1,2}))?", text.strip())
    return int(match[1].replace("_", "")) * 10 ** int(match[2] or 0) if match else text


def read_size(entry: Entry) -> Size:
    if not entry.is_list:
        return entry.read(lambda text: parse_size(as_integer(text)))
    sides = [side.whole(1) for side in entry.items()]
    with at(entry.place):
        return parse_size(sides)


def parse_document(data: bytes, file: str, newest: int, what: str) -> Entry:
    return parse_yaml(_out_of_fence(tidy(data, OWN_WORDS)).decode(), file, newest, what)


def parse_yaml(text: str, file: str, newest: int, what: str) -> Entry:
    """The top of a file, once its format version is known to be readable. No version means 1."""
    text = text.rstrip() + "\n"
    if any(total > MAX_FILLER for total in accumulate(len(match[0]) for match in FILLER.finditer(text))):
        raise BadInput(
            f"{file}: its blank lines and comments pass the limit of {MAX_FILLER:,} characters. Remove some."
        )
    if text.lstrip().startswith("{"):
        text = text.replace("\t", " ")  # JSON allows tabs, and YAML does not
    try:
        node = yaml.compose(text, Loader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        cause = str(error.problem)
        if error.context and error.context_mark:
            cause += f" ({error.context}, from line {error.context_mark.line + 1})"
        advice = " Indent with spaces, not tabs." if "\\t" in str(error.problem) else ""
        raise BadInput(f"{file}, line {mark.line + 1 if mark else 1}: {cause}.{advice}") from None
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        raise BadInput(f"{file}: this is not YAML or JSON text.") from None
    if node is None:
        raise BadInput(f"{file}: the file is empty.")
    return _top(Entry(file, what, node, 1), newest)


def dict_document(values: Mapping[Any, Any], file: str, newest: int, what: str) -> Entry:
    """Return a script's dict as the top of a file. Errors name the keys that lead to a value, in place of its line."""
    budget = iter(range(MAX_DICT_VALUES))

    def node_of(value: Any, keys: str, depth: int) -> yaml.Node:
        mark: Any = yaml.Mark(keys, 0, -1, 0, None, 0)
        if next(budget, None) is None or depth > MAX_DICT_DEPTH:
            raise BadInput(f"{file}: it passes the limit of {MAX_DICT_VALUES:,} values, or {MAX_DICT_DEPTH} levels.")
        if isinstance(value, np.ndarray) and not value.ndim:
            value = value[()]
        if value is None:
            return yaml.ScalarNode("", NULLS[0], mark, mark)
        if isinstance(value, str | PathLike | Real | np.bool_):
            return yaml.ScalarNode("", str(value), mark, mark, '"')
        if isinstance(value, Mapping):
            pairs = [
                (node_of(key, keys, depth + 1), node_of(inner, f"{keys}[{quoted(key)}]", depth + 1))
                for key, inner in value.items()
            ]
            return yaml.MappingNode("", pairs, mark, mark)
        if isinstance(value, Collection) and not isinstance(value, Set | bytes):
            items = [node_of(item, f"{keys}[{index}]", depth + 1) for index, item in enumerate(value)]
            return yaml.SequenceNode("", items, mark, mark)
        raise BadInput(f"{file}{keys}: this must be a number, a text, a list or a dict, not a {type(value).__name__}.")

    return _top(Entry(file, what, node_of(values, "", 0), 0), newest)


def _top(document: Entry, newest: int) -> Entry:
    # The version comes first, as a newer file may well have keys that this one does not know.
    what = document.name
    pairs = document.node.value if isinstance(document.node, yaml.MappingNode) else []
    for key, value in pairs:
        version = Entry(document.file, "version", value, key.start_mark.line + 1)
        if key.value == "version" and not version.is_null and version.whole(1) > newest:
            raise version.error(
                f"this is {what} of version {version.text}, and this Ferment reads up to {newest}. Upgrade Ferment."
            )
    return document


@contextmanager
def blaming(entries: dict[str, Entry]) -> Iterator[None]:
    """Point a bad setting at the line that gave it."""
    try:
        yield
    except BadSetting as error:
        if error.name in entries:
            raise entries[error.name].error(str(error)) from None
        raise
