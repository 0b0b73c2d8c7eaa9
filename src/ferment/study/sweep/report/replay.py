"""The command that opens one of a sweep's runs in the window. It is run in the results folder."""

import hashlib
import os
import re
import shlex
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ferment.core.search_path import Named, paths_in, texts_in
from ferment.formats.documents.event_writer import write_events_file
from ferment.formats.documents.scenario import Scenario
from ferment.formats.documents.sweep import GRID_KEYS
from ferment.formats.library import built_in_sources
from ferment.formats.patterns import apgcode
from ferment.models.cellwise.files import has_earlier_text, is_built_in
from ferment.models.cellwise.inputs import Input
from ferment.models.cellwise.model import CellModel
from ferment.study.sweep.folder import POINTS, Folder
from ferment.study.sweep.plan import SweepCase
from ferment.util.files import atomic_write, make_folder
from ferment.util.paths import is_plain_file, real_path


class Replays:
    """Makes the commands, and writes the files that they need into points/."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._home = real_path(folder.path)
        self._written: set[Path] = set()

    def command(self, point: int, replicate: int) -> str:
        plan = self._folder.plan
        case = plan.cases[point - 1]
        words = ["ferment", self._source(case)]
        for name, value in {**case.options, "seed": plan.run(point, replicate).seed}.items():
            if isinstance(value, Input) and value.path:
                value = self._reach(value.path, [])
            is_flag = name in (*GRID_KEYS, "seed", "rule", "density")
            words += [f"--{name.replace('_', '-')}", str(value)] if is_flag else ["--set", f"{name}={value}"]
        if tables := _tables(case):
            rules = self._home / POINTS / f"rules-{_digest(*(table.text for table in tables))}"
            for table in tables:
                self._write(rules / (re.sub(r"[/\\]", "_", table) + ".rule"), table.text.encode())
            words += ["--rule-folder", self._relative(rules)]
        if case.own_events:
            make_folder(self._home / POINTS)
            events = self._home / POINTS / f"{point}-events.yaml"
            write_events_file(case.own_events, events)
            words += ["--events", self._relative(events)]
        return shlex.join(words)

    def _source(self, case: SweepCase) -> str:
        path = case.source.path
        if text := case.source.text:
            suffix = ".glsl" if isinstance(case.source.content, CellModel) else ".txt"
            self._write(copy := self._home / POINTS / f"source-{_digest(text.decode())}{suffix}", text)
            return self._relative(copy)
        if has_earlier_text(model := self._folder.plan.model) and path == model.path:
            self._write(self._home / POINTS / path.name, model.text.encode())
            return self._relative(self._home / POINTS / path.name)
        if built_in_sources().get(path.stem) == path:
            return path.stem
        if apgcode.is_code(str(path)) and not is_plain_file(path):
            return str(path)
        if archive := case.source.archive:
            return f"{self._reach(archive, [])}/{path.relative_to(archive).as_posix()}"
        return self._reach(path, _files_named_by(case))

    def _reach(self, path: Path, companions: list[Path]) -> str:
        """Return a file's path from the results folder.

        If that would pass through the root, and so spell out the absolute path, it is the path of a copy. The files
        that it names are copied with it, and keep their places around it.
        """
        path = _located(path)
        if _share_a_folder(path, self._home):
            return self._relative(path)
        files = [path, *(each for each in map(_located, companions) if _share_a_folder(each, path))]
        top = Path(os.path.commonpath([each.parent for each in files]))
        copies = self._home / POINTS / f"files-{_digest(*map(str, files))}"
        for file in files:
            copy = copies / file.relative_to(top)
            if copy not in self._written and is_plain_file(file):  # the user may have deleted it since the start
                with suppress(OSError):
                    self._write(copy, file.read_bytes())
        return self._relative(copies / path.relative_to(top))

    def _relative(self, path: Path) -> str:
        text = Path(os.path.relpath(path, self._home)).as_posix()
        return f"./{text}" if text.startswith(("-", "~")) else text

    def _write(self, path: Path, data: bytes) -> None:
        if path not in self._written:
            make_folder(path.parent)
            with atomic_write(path) as file:
                file.write(data)
            self._written.add(path)


def _located(path: Path) -> Path:
    """Return a path as absolute. A link to a file stays a link, as the files that it names are beside that."""
    return real_path(path.parent) / path.name


def _share_a_folder(first: Path, second: Path) -> bool:
    return first.parts[:2] == second.parts[:2]


def _digest(*texts: str) -> str:
    return hashlib.sha256(repr(texts).encode()).hexdigest()[:8]


def _tables(case: SweepCase) -> list[Named]:
    """Return the rule tables that a point's runs read from files, which the command must be able to find by name."""
    content = case.source.content
    values: list[Mapping[str, Any]] = [content.values] if isinstance(content, Scenario) else []
    values += [*(event.values for event in case.events), case.settings]
    return [table for each in values for table in texts_in(each) if table.path]


def _files_named_by(case: SweepCase) -> list[Path]:
    content = case.source.content
    if isinstance(content, bytes):  # a pattern may name a rule file beside it
        return [table.path for table in _tables(case) if table.path and table.path.parent == case.source.path.parent]
    files = [*content.files, *paths_in(content.values)] if isinstance(content, Scenario) else []
    model = content.model if isinstance(content, Scenario) else content
    if isinstance(model, CellModel) and model.path and not is_built_in(model.path):
        files += [model.path, *paths_in(model.inputs)]
    return files
