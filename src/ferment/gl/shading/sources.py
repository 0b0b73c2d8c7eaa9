"""Shader text: the built-in files, a user's copies over them, and #include with true line numbers."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple
from weakref import WeakSet

from ferment.util.errors import BadInput, printable, warn
from ferment.util.files import atomic_write
from ferment.util.paths import FileStamp, data_folder, stamp
from ferment.util.version import VERSION

SUFFIXES = (".frag", ".vert", ".comp", ".glsl")
VERSION_FILE = "VERSION"
CHECKSUM_FILE = "CHECKSUM"  # `python -m tests.gl.test_shaders` rewrites it
MAX_DEPTH = 2  # of folders, as in life/lib/tiles.glsl
INCLUDE = re.compile(r'\s*#\s*include\s+"([^"]+)"')
# Drivers write a place as 0:12(5): (Mesa), 0(12) : (NVIDIA) or ERROR: 0:12: (AMD, Apple, Intel).
PLACE = re.compile(r"(?:ERROR: )?\d+[:(](\d+)\)?(?:\(\d+\))?\s*:\s*(.*)")

# Besides view/, the shaders that change no cell.
DISPLAY_ONLY = ("/colour.frag", "life/read/inks.glsl", "life/sparse/sum.frag")
# No shortcut passes these by, so an edit of them need turn none off.
OUTSIDE_CHECKSUM = ("cellwise/", "life/batch/")


class ShaderError(BadInput):
    pass


@dataclass(frozen=True)
class Expanded:
    text: str
    origins: tuple[tuple[Path, int], ...]  # the file and line that each line of `text` came from
    overrides: frozenset[str] = frozenset()  # the digests of those that it was given

    def explain(self, log: str) -> str:
        """A driver's complaints, pointing at the files that the user edits."""
        found = []
        for line in log.splitlines():
            if (match := PLACE.match(line.strip())) and not match[2].startswith("warning"):
                path, number = self.origins[min(max(int(match[1]), 1), len(self.origins)) - 1]
                found.append(f"{path}, line {number}: {match[2]}")
        return printable("\n".join(found[:4]) or f"{self.origins[0][0]}: {' '.join(log.split())}")


class IncludeOverride:
    """Given among a shader's defines under an include's name, it is included in place of that file."""

    def __init__(self, label: str, text: str) -> None:
        self.label = label  # what errors call it
        self.text = text
        self.digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()
        _overrides.add(self)

    def __repr__(self) -> str:
        """Short, as each draw looks its program up by it."""
        return f"IncludeOverride({self.label!r}, {self.digest})"


_overrides: WeakSet[IncludeOverride] = WeakSet()


def overrides_in_use() -> set[str]:
    """The digests of those that anything still holds."""
    return {each.digest for each in _overrides}


class ShaderFile(NamedTuple):
    name: str  # such as life/step.frag
    path: str
    stamp: FileStamp


Listing = tuple[ShaderFile, ...]


def list_files(folder: Path | None) -> Listing:
    """The built-in shader files, and then any in a user's folder. It changes whenever one is saved."""
    return *_files_in(data_folder("shaders")), *(_files_in(folder) if folder else ())


def built_in_files() -> "ShaderFiles":
    """Shared by all worlds until a file is saved, as reading them takes longer than a small world's run."""
    return _read_listing(list_files(None))


@lru_cache(maxsize=1)
def _read_listing(listing: Listing) -> "ShaderFiles":
    return ShaderFiles()


class ShaderFiles:
    """The text of every shader at one moment. A user's copies in `folder` replace the built-in ones."""

    def __init__(self, folder: Path | None = None) -> None:
        self.listing = list_files(folder)  # before reading, so that a save in between shows at the next look
        self.paths = {file.name: Path(file.path) for file in self.listing}
        try:
            self.texts = {name: path.read_text("utf-8-sig", "replace") for name, path in self.paths.items()}
        except OSError as error:
            raise ShaderError(f"{error.filename}: {error.strerror}.") from None
        self.contents = tuple((str(self.paths[name]), text) for name, text in self.texts.items())

    @cached_property
    def digest(self) -> str:
        return _digest(sorted(self.texts.items()))

    @property
    def checksum(self) -> str:
        """Of the shaders whose work an engine may skip, or give to a faster shader."""
        names = (name for name in self.texts if changes_cells(name) and not name.startswith(OUTSIDE_CHECKSUM))
        return _digest(sorted((name, self.texts[name]) for name in names))

    @cached_property
    def are_as_shipped(self) -> bool:
        """The stored checksum also reveals an edit that was made in a checkout before Ferment started."""
        return self.checksum == (data_folder("shaders") / CHECKSUM_FILE).read_text().strip()

    def expand(self, name: str, defines: Mapping[str, object] | None = None) -> Expanded:
        if name not in self.texts:
            raise ShaderError(f"the shader {name} is missing. Restore it, or reinstall Ferment.")
        given = defines or {}
        overrides = {key: value for key, value in given.items() if isinstance(value, IncludeOverride)}
        macros = [f"#define {key} {value}" for key, value in given.items() if key not in overrides]
        lines = []
        for text, origin in self._lines(name, {name}, overrides):
            lines.append((text, origin))
            if re.match(r"\s*#\s*version\b", text):
                lines += [(macro, origin) for macro in macros]
        digests = frozenset(each.digest for each in overrides.values())
        return Expanded("\n".join(text for text, _ in lines) + "\n", tuple(origin for _, origin in lines), digests)

    def variants(self, name: str) -> list[dict[str, str]]:
        """Sets of defines that between them reach all of a shader's #if branches, from its own comments."""
        listed = re.findall(r"^// Variant:(.*)$", self.texts[name], re.MULTILINE)
        return [{}, *(dict(re.findall(r"(\w+)=(\S+)", line)) for line in listed)]

    def affected_by(self, changed: set[str]) -> set[str]:
        """Those files, and all that include any of them, directly or not."""
        includes = {name: _includes_of(text) for name, text in self.texts.items()}
        while more := {name for name, included in includes.items() if included & changed} - changed:
            changed = changed | more
        return changed

    def _lines(
        self, name: str, seen: set[str], overrides: Mapping[str, IncludeOverride]
    ) -> Iterator[tuple[str, tuple[Path, int]]]:
        path = self.paths[name]
        content = self.texts[name]
        if name in overrides:
            path = Path(overrides[name].label)
            content = overrides[name].text
        for number, text in enumerate(content.split("\n"), 1):
            match = INCLUDE.match(text)
            if not match:
                # Strict drivers refuse anything but ASCII, even in comments.
                yield text.encode("ascii", "replace").decode().replace("\0", "?"), (path, number)
            elif match[1] not in self.texts:
                raise ShaderError(f'{path}, line {number}: no file "{match[1]}" to include.')
            elif match[1] not in seen:
                seen.add(match[1])
                yield from self._lines(match[1], seen, overrides)


def changes_cells(name: str) -> bool:
    """Whether the shader of this name may decide what the cells become, and not only how they look."""
    return not (name.startswith("view/") or name.endswith(DISPLAY_ONLY))


def copies_digest(folder: Path) -> str:
    """Of those among a user's copies that may decide what the cells become."""
    texts = ShaderFiles(folder).texts
    copies = [(name, texts[name]) for name in sorted(_names_in(folder)) if changes_cells(name)]
    return _digest(copies) if copies else ""


def check_folder(folder: Path) -> None:
    advice = f'Write editable copies with "ferment shaders {folder}".'
    if not folder.is_dir():
        raise BadInput(f"{folder}: no such shader folder. {advice}")
    if not _names_in(folder) & built_in_files().texts.keys():
        raise BadInput(f"{folder}: this folder holds none of Ferment's shaders. {advice}")
    _refuse_misplaced(folder)
    if (folder / VERSION_FILE).is_file():
        theirs = (folder / VERSION_FILE).read_text(errors="replace").strip()
        if theirs != _version_stamp():
            warn(
                f"{folder}: these shaders were copied from another version ({printable(theirs[:40])}; this is "
                f'{_version_stamp()}) and may not fit. Write fresh copies with "ferment shaders NEW_DIR".'
            )


def _refuse_misplaced(folder: Path) -> None:
    """A copy that is not where Ferment looks for it would silently go unused."""
    built_in = built_in_files().paths
    if not (unknown := _names_in(folder) - built_in.keys()):
        return
    files = ShaderFiles(folder)
    included = {name for text in files.texts.values() for name in _includes_of(text)}
    for name in sorted(unknown - included):
        path = files.paths[name]
        top = name[: name.find("/") + 1]  # such as life/, or nothing
        if homes := [each for each in built_in if each.startswith(top) and each.endswith(f"/{path.name}")]:
            raise BadInput(
                f"{path}: this file would not be used, as this version has it at {' or '.join(homes)}. "
                'Write fresh copies with "ferment shaders NEW_DIR", and repeat your edits there.'
            )


def write_copies(folder: Path) -> int:
    """Copy the built-in shaders into `folder`, never over a file that differs."""
    files = {folder / name: text for name, text in built_in_files().texts.items()}
    files[folder / VERSION_FILE] = _version_stamp() + "\n"
    try:
        for path, text in files.items():
            if path.exists() and path.read_text("utf-8", "replace") != text:
                raise BadInput(f"{path}: a different file is already there. Choose a new folder.")
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(path, text=True) as file:
                file.write(text)
    except OSError as error:
        raise BadInput(f"{error.filename}: {error.strerror}.") from None
    return len(files) - 1


def _digest(texts: list[tuple[str, str]]) -> str:
    return hashlib.sha256(repr(texts).encode()).hexdigest()[:16]


def _version_stamp() -> str:
    return f"{VERSION} {built_in_files().digest}"


def _includes_of(text: str) -> set[str]:
    return {match[1] for match in map(INCLUDE.match, text.split("\n")) if match}


def _names_in(folder: Path) -> set[str]:
    return {file.name for file in _files_in(folder)}


def _files_in(folder: Path | str, prefix: str = "") -> Iterator[ShaderFile]:
    """Every new world asks, so this does without pathlib, which would take ten times as long."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        return
    for entry in entries:
        if entry.name.startswith("."):  # editors leave hidden lock files
            continue
        if entry.name.endswith(SUFFIXES):
            yield ShaderFile(prefix + entry.name, entry.path, stamp(entry.path))
        elif prefix.count("/") < MAX_DEPTH and entry.is_dir():
            yield from _files_in(entry.path, f"{prefix}{entry.name}/")
