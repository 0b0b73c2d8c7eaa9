"""Files that a parameter's value may name, as a rule names its table."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from ferment.util.archive import ArchivedFile
from ferment.util.errors import BadSetting
from ferment.util.paths import as_path, real_path


class Named(str):
    """A name that brings its file's text along, so that it means the same wherever it goes."""

    text: str
    path: Path | None  # unless the text was inside another file

    @classmethod
    def of(cls, name: str, text: str, path: Path | None = None) -> Self:
        named = cls(name)
        named.text = text
        named.path = path
        return named

    def __eq__(self, other: object) -> bool:
        return str.__eq__(self, other) is True and (not isinstance(other, Named) or self.text == other.text)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__


def in_full(values: Mapping[str, Any]) -> dict[str, Any]:
    """Return parameters with each file's text in place of its name, so that they can be stored on their own."""
    return {key: value.text if isinstance(value, Named) else value for key, value in values.items()}


def texts_in(values: Mapping[str, Any]) -> list[Named]:
    """Return those values that carry the text of a rule table. A model's inputs are of a subclass, and left out."""
    return [value for value in values.values() if type(value) is Named]


def paths_in(values: Mapping[str, Any]) -> list[Path]:
    """Return the files that were read for some values, so that no output takes their place."""
    return [value.path for value in values.values() if isinstance(value, Named) and value.path]


def as_rule_folder(value: Any) -> Path:
    if not os.path.isdir(folder := as_path(value)):  # noqa: PTH112 (Path.is_dir raises if it cannot be reached)
        raise BadSetting(f"{folder}: no such folder of rule files.", "rule_folder")
    return folder


class Excerpt(NamedTuple):
    """A text that was found inside another file, such as a rule table below a pattern."""

    text: str
    file: str
    line: int  # of the file, on which it starts


@dataclass(frozen=True)
class SearchPath:
    """Where a world looks for the files that its parameters name, such as rule tables, in this order."""

    inside: Mapping[str, Excerpt] = field(default_factory=dict)  # those that its own file holds, by name
    archived: ArchivedFile | None = None  # its own file, if that came out of an archive
    folders: tuple[Path, ...] = ()
    rule_folder: Path | None = None  # the one among them that the user named
    confined: bool = False  # whether the names come from a pattern's header, and so may not lead out of the folders
    in_document: bool = False  # whether they come from a scenario or the like, and so ignore the working folder

    @classmethod
    def of(cls, rule_folder: Path | None) -> "SearchPath":
        return cls(rule_folder=rule_folder).beside(rule_folder)

    def require_inside(self, path: Path, folder: Path) -> None:
        """Refuse a link out of a pattern's folder. One that came in an archive could point at any file."""
        if self.confined and folder != self.rule_folder and not real_path(path).is_relative_to(real_path(folder)):
            raise BadSetting(f"{path} is a link to a file outside its folder, which a pattern may not read.", "rule")

    def beside(self, folder: Path | None) -> "SearchPath":
        """Return this path with a folder before its others."""
        return replace(self, folders=tuple(dict.fromkeys([folder, *self.folders]))) if folder else self

    def for_document_in(self, folder: Path) -> "SearchPath":
        return replace(self.beside(folder), in_document=True)

    def keeping(self, texts: Iterable[Named]) -> "SearchPath":
        """Return this path with those texts that have no file, so that a world can go back to them."""
        kept = {str(each): Excerpt(each.text, str(each), 1) for each in texts if not each.path}
        return replace(self, inside={**kept, **self.inside})
