import json
import warnings
from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated, Any

import typer

from ferment.cli.options import Json, RuleFolder
from ferment.cli.terminal import show, show_fields
from ferment.core.search_path import Named
from ferment.core.world_spec import WorldSpec
from ferment.formats.archives import SeveralChoices
from ferment.formats.documents.lenia import Animals
from ferment.formats.documents.scenario import Scenario
from ferment.formats.patterns.pattern import Pattern
from ferment.formats.patterns.rle.notes import remarks
from ferment.formats.snapshot.snapshot import Snapshot
from ferment.geometry.grid import Box
from ferment.models.cellwise.model import CellModel
from ferment.models.life.rules.tables.rule_file import read_table
from ferment.models.life.rules.tables.table import Table
from ferment.sources import LoadedFile, Options
from ferment.util.errors import BadInput

RULE_OF_ALL_STATES = "//256"
ONE_TO_A_LINE = ("comments", "animals", "patterns")


def info(
    file: Annotated[str, typer.Argument(help="Anything that can be a SOURCE.")],
    as_json: Json = False,
    rule_folder: RuleFolder = None,
) -> None:
    """Describe a file without running it. It refuses what "run" would refuse, and needs no OpenGL."""

    def describe(facts: dict[str, Any]) -> None:
        if as_json:
            show(json.dumps(facts))
        else:
            show_fields({name: _as_text(name, value) for name, value in facts.items()})

    options = Options.parse({"rule_folder": rule_folder})
    try:
        source = LoadedFile(file, options.search_path)
    except SeveralChoices as several:
        describe({"format": "zip archive", "patterns": [str(several.path / name) for name in several.names]})
        return
    if isinstance(source.content, Scenario):
        describe(_about_scenario(source.spec(options)))
        return
    describe(_about(source))  # even of a pattern that is then refused, since that may show why
    if not isinstance(source.content, Animals) or len(source.content.by_name) == 1:
        source.spec(options)


def _about(source: LoadedFile) -> dict[str, Any]:
    content = source.content
    if isinstance(content, Snapshot):
        return _about_snapshot(content)
    if isinstance(content, Named):
        return _about_table(read_table(content.text))
    if isinstance(content, CellModel):
        return _about_model(content)
    if isinstance(content, Animals):
        return {"format": "Lenia's animals", "animals": list(content.by_name)}
    try:
        return _about_pattern(source.pattern())
    except BadInput:
        # If only its table is at fault, it can still be described. Its comments often say where to get that.
        with suppress(BadInput), warnings.catch_warnings(action="ignore"):
            if (pattern := source.pattern(RULE_OF_ALL_STATES)).table:
                return _about_pattern(pattern)
        raise


def _as_text(name: str, value: Any) -> Any:
    separator = "\n" if name in ONE_TO_A_LINE else ", "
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


def _about_scenario(spec: WorldSpec) -> dict[str, Any]:
    return {
        "format": "scenario",
        "model": spec.model.name,
        **spec.setup.size._asdict(),
        "topology": spec.setup.topology,
        "seed": None if spec.drawn_seed else spec.setup.seed,
        "events": len(spec.events),
        "comments": spec.description.splitlines(),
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
