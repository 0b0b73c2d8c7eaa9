"""Finds and reads the file that a SOURCE names."""

import sys
from collections.abc import Collection, Mapping
from dataclasses import replace
from io import BufferedReader
from pathlib import Path
from textwrap import dedent
from typing import Any, cast

from ferment.core.document import is_document
from ferment.core.model.appearance import as_words
from ferment.core.model.parameters import Setting
from ferment.core.search_path import Named, SearchPath, paths_in
from ferment.core.simulation.simulation import Simulation
from ferment.core.world_spec import WorldSpec
from ferment.formats.archives import open_file, unpacked
from ferment.formats.documents import lenia
from ferment.formats.documents.lenia import Animals
from ferment.formats.documents.scenario import Scenario, parse_scenario
from ferment.formats.files import parse_pattern
from ferment.formats.library import built_in_sources
from ferment.formats.patterns import apgcode
from ferment.formats.patterns.pattern import Pattern
from ferment.formats.patterns.viewer_script import without_scripts
from ferment.formats.snapshot.model_link import linked
from ferment.formats.snapshot.records import is_container
from ferment.formats.snapshot.snapshot import Snapshot, parse_snapshot, read_source
from ferment.gl.shaders import Shaders
from ferment.models import DEFAULT_MODEL
from ferment.models.cellwise.files import is_model, model_name, read_model
from ferment.models.cellwise.model import CellModel
from ferment.models.life.rules.tables.finding import as_table
from ferment.sources.options import Options
from ferment.sources.specs import final_setup, from_animals, from_model, from_pattern, from_scenario, from_snapshot
from ferment.util.archive import ArchivedFile, archive_around, on_disk
from ferment.util.array_files import is_npy
from ferment.util.errors import BadInput, shortened, suggest
from ferment.util.paths import as_path, format_suffix, is_file, is_plain_file, real_path
from ferment.util.text import read_stream

STANDARD_INPUT, TEXT = Path("standard input"), Path("<text>")  # as messages name them
MAX_TITLE_LENGTH = 120
MAX_TITLE_LINE = 12  # of the comments
TEXT_MODEL = "model"  # the name of one that is given as text


class LoadedFile:
    """A SOURCE that has been read. It can make specs where its files are not, as on a sweep's workers."""

    def __init__(self, name: Any, search_path: SearchPath | None = None) -> None:
        self.path, content, archived = _read_named_source(name)
        self.text = content if self.path == TEXT and isinstance(content, bytes) else None  # if it is in no file
        self.archive = archived.archive.path if archived else None
        self.folder = (self.archive or self.path).parent
        self.search_path = replace(search_path or SearchPath(), archived=archived).beside(self.folder)
        self.content: Snapshot | Scenario | CellModel | Animals | Named | bytes = content
        if isinstance(self.content, bytes) and (is_npy(self.content) or format_suffix(self.path) == ".npz"):
            way_out = 'A scenario can lay a .npy file on a model\'s grid, as in "cells: {file: NAME.npy}".'
            raise BadInput(f"{self.path}: an array names no model, so it is no SOURCE. {way_out}")
        if isinstance(self.content, bytes) and (table := as_table(self.path, self.content)):
            self.content = Named.of(table, table.text) if archived else table  # there is no file to watch
        elif isinstance(self.content, bytes) and is_model(self.path, self.content):
            self.content = read_model(self.path, self.content, TEXT_MODEL if self.text else None)
        elif isinstance(self.content, bytes) and lenia.holds_animals(self.content):
            self.content = lenia.parse_animals(self.content, self.path)
        elif isinstance(self.content, bytes) and is_document(self.path, self.content):
            self.content = parse_scenario(self.content, self.path, self.search_path)
        self._parsed: dict[str | None, Pattern] = {}  # how a pattern reads depends on the rule

    @property
    def parameter_names(self) -> Collection[str]:
        """The parameters of a model that it defines or names. A pattern's rule is not read for this."""
        return (lenia.OPTION, *self.settings) if isinstance(self.content, Animals) else self.settings

    @property
    def settings(self) -> Mapping[str, Setting]:
        if isinstance(self.content, bytes | Named):
            return {}
        model = self.content if isinstance(self.content, CellModel) else self.content.model
        return model.parameters.settings()

    def spec(self, options: Options) -> WorldSpec:
        parts = self.content.files if isinstance(self.content, Scenario) else []
        spec = self._spec(options)
        named = paths_in(final_setup(spec).parameters.as_dict())
        spec = replace(spec, title=self._title(spec))
        archive = [self.archive] if self.archive else []
        return replace(
            spec, files=(self.path, *archive, *parts, *filter(None, [spec.model.path]), *map(on_disk, named))
        )

    def _title(self, spec: WorldSpec) -> str:
        """Return a pattern's own name or that of the file, or nothing if the model's title says as much."""
        if names := [line[2:].strip() for line in spec.comments[:MAX_TITLE_LINE] if line.startswith("#N ")]:
            return shortened(without_scripts(names[0]).strip(), MAX_TITLE_LENGTH)
        name = model_name(self.path)
        if isinstance(self.content, CellModel) or self.path in (TEXT, STANDARD_INPUT) or name == spec.model.name:
            return ""
        return name if apgcode.is_code(name) else as_words(name.replace("-", " "))

    def _spec(self, options: Options) -> WorldSpec:
        if isinstance(self.content, bytes):
            pattern = self.pattern(options.values.get("rule"))
            return from_pattern(pattern, options.with_files(pattern.model, pattern.search_path))
        if isinstance(self.content, CellModel):
            spec = from_model(self.content, options.with_files(self.content, self.search_path))
            is_free = options.size is None and options.seed is None
            spec = replace(spec, size_on_card=self.content.header.size_on_card if is_free else None)
        elif isinstance(self.content, Animals):
            spec = from_animals(self.content, options)
        elif isinstance(self.content, Named):
            spec = from_model(DEFAULT_MODEL, replace(options, values={"rule": self.content, **options.values}))
        elif isinstance(self.content, Snapshot):
            spec = from_snapshot(self.content, options.with_files(self.content.model, self.search_path))
            spec = replace(spec, model=linked(spec.model, self.content.header, self.path))
        else:
            spec = from_scenario(self.content, options.with_files(self.content.model, self.search_path))
            spec = replace(spec, scenario=self.path)
        return replace(spec, search_path=self.search_path)

    def pattern(self, rule: str | None = None) -> Pattern:
        """Parse the pattern under a rule. The one under its own rule stays cached, as that table may be gone later."""
        assert isinstance(self.content, bytes)
        if rule not in self._parsed:
            self._parsed = {None: self._parsed[None]} if None in self._parsed else {}
            self._parsed[rule] = parse_pattern(
                self.content, str(self.path), rule, folder=self.folder, search_path=self.search_path
            )
        return self._parsed[rule]


def from_source(source: Any, options: Options) -> WorldSpec:
    """Return the spec for a SOURCE, or for a soup of Life if that is None."""
    if source is None:
        return from_model(DEFAULT_MODEL, options)
    return LoadedFile(source, options.search_path).spec(options)


def is_text_source(source: Any) -> bool:
    """Whether a SOURCE is the content of a file, and not its name."""
    return isinstance(source, str) and ("\n" in source or "\r" in source) and not is_plain_file(Path(source))


def _read_named_source(source: Any) -> tuple[Path, Snapshot | bytes, ArchivedFile | None]:
    """Read a file, a built-in name, an apgcode, a text, or - for standard input.

    Returns its path, its content, and its place in any archive that it came out of.
    """
    if is_text_source(source):
        return TEXT, dedent(source).encode(errors="replace"), None  # as a script indents it
    path = as_path(source)
    if not is_file(path) and source == "-":
        if sys.stdin is None:
            raise BadInput("standard input is closed. Pipe a pattern into it, or name a file.")
        file = unpacked(STANDARD_INPUT, read_stream(cast(BufferedReader, sys.stdin.buffer), STANDARD_INPUT))
    elif not is_file(path) and apgcode.is_code(str(source)):
        return path, str(source).encode(), None
    elif archive_around(path):
        file = open_file(path)
    elif isinstance(content := read_source(path := _find_file(source)), Snapshot):
        return path, content, None
    else:
        file = unpacked(path, content)
    return file.path, parse_snapshot(file.path, file.data) if is_container(file.data) else file.data, file.archived


def _find_file(source: Any) -> Path:
    path = as_path(source)
    names = built_in_sources()
    if is_file(path):
        return path
    if str(source).lower() in names:
        return names[str(source).lower()]
    real_path(path)  # which says so if the working folder is gone
    near = suggest(source, names)
    advice = near if near.endswith("?") else '"ferment list" shows the names.'
    raise BadInput(f"{source}: no such file or built-in name. {advice}")


def start(spec: WorldSpec) -> Simulation:
    """Build a spec's world, with shaders of its own."""
    return spec.build(Shaders(spec.shaders))
