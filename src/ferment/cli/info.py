import json
from collections.abc import Iterable
from typing import Annotated, Any

import typer

from ferment.cli.options import Json, RuleFolder
from ferment.cli.terminal import show, show_fields
from ferment.core.document import is_document
from ferment.formats.documents import lenia
from ferment.formats.files import parse_pattern
from ferment.formats.patterns.pattern import Pattern
from ferment.formats.patterns.rle.notes import remarks
from ferment.formats.snapshot.snapshot import Snapshot
from ferment.geometry.grid import Box
from ferment.models.cellwise.files import is_model, read_model
from ferment.models.cellwise.model import CellModel
from ferment.models.life.rules.tables.finding import as_table
from ferment.models.life.rules.tables.rule_file import read_table
from ferment.models.life.rules.tables.table import Table
from ferment.sources import Options, read_named_source
from ferment.util.errors import BadInput


def info(
    file: Annotated[str, typer.Argument(help="A pattern, rule or model file, or a snapshot.")],
    as_json: Json = False,
    rule_folder: RuleFolder = None,
) -> None:
    """Describe a file without running it. Needs no OpenGL."""
    path, content = read_named_source(file)
    if isinstance(content, Snapshot):
        facts = _about_snapshot(content)
    elif table := as_table(path, content):
        facts = _about_table(read_table(table.text))
    elif is_model(path, content):
        facts = _about_model(read_model(path, content))
    elif lenia.holds_animals(content):
        facts = {"format": "Lenia's animals", "animals": list(lenia.parse_animals(content, path).by_name)}
    elif is_document(path, content):
        raise BadInput(f'{file}: this is a file of settings. "ferment run {file} --steps 0" describes its world.')
    else:
        facts = _about_pattern(
            parse_pattern(
                content,
                str(path),
                folder=path.parent,
                search_path=Options.parse({"rule_folder": rule_folder}).search_path,
            )
        )
    if as_json:
        show(json.dumps(facts))
    else:
        show_fields({name: _as_text(name, value) for name, value in facts.items()})


def _as_text(name: str, value: Any) -> Any:
    separator = "\n" if name in ("comments", "animals") else ", "
    return separator.join(value) or None if isinstance(value, list) else value


def _about_model(model: CellModel) -> dict[str, Any]:
    return {
        "format": "model",
        "title": model.title,
        **model.grids.default_size._asdict(),
        "topology": model.grids.default_topology,
        "fields": list(model.stored_names),
        "parameters": [name for name, setting in model.header.settings.items() if not setting.is_file],
        "phases": [phase.label for phase in model.header.phases],
        "counts": list(model.header.counts),
        **{key: list(names) for key in ("kernels", "brushes", "inputs") if (names := getattr(model.header, key))},
        "comments": model.appearance.story.splitlines(),
    }


def _about_table(table: Table) -> dict[str, Any]:
    return {
        "format": "rule table",
        "rule": table.name,
        "states": table.states,
        "neighbours": len(table.trees.inputs) - 1,
        "comments": [table.about] if table.about else [],
    }


def _about_pattern(pattern: Pattern) -> dict[str, Any]:
    pattern.check()
    if pattern.table in pattern.search_path.inside:
        pattern.warn(pattern.rule_line, str(pattern.table_fault))
    return _facts(pattern.format, pattern.box, pattern.population, pattern.rule, pattern.generation, pattern.comments)


def _about_snapshot(snapshot: Snapshot) -> dict[str, Any]:
    setup = snapshot.setup
    rule = snapshot.model.pattern_files.rule_text(setup.parameters)
    facts = _facts("snapshot", *snapshot.measure(), rule, setup.generation, snapshot.comments)
    return facts | {"model": snapshot.model.name, "topology": setup.topology, "seed": setup.seed}


def _facts(kind: str, box: Box, population: int, rule: str, generation: int, comments: Iterable[str]) -> dict[str, Any]:
    return {
        "format": kind,
        "width": box.width,
        "height": box.height,
        "population": population,
        "rule": rule,
        "generation": generation,
        "comments": remarks(comments),
    }
