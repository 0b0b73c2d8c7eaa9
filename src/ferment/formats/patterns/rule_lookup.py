"""Turns the rule that a pattern file names into a model, its parameters and the grid's bounds."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any
from urllib.parse import unquote

from ferment.core.model.base import Model
from ferment.formats.patterns.bounds import Bounds, bounds_text, size_in_golly, split_bounds
from ferment.formats.patterns.pattern import Pattern
from ferment.models import model_for_rule
from ferment.models.cellwise.model import SUFFIX
from ferment.models.life.rules.lookup import asks_for_marks
from ferment.models.life.rules.notation import HISTORY, UnknownRule
from ferment.models.life.rules.tables.finding import names_a_file
from ferment.util.errors import BadInput, at, quoted
from ferment.util.paths import as_path, is_plain_file

OFFERED_RULE = re.compile(r"(?i)(?:#r\s(?!\s*-?[0-9]+\s+-?[0-9]+$)|[#!]? ?rule ?[:=])\s*(\S.*)")  # #R 1 2 is an offset
MAX_RULES = 1000  # in one file, of which the last counts


def offer_rule(pattern: Pattern, text: str, line: int) -> bool:
    """Set the rule from a line that may be a mere remark, such as "#R 23/36". Returns whether it did.

    It does so only if the line names a usable rule, and the file has named no other.
    """
    if pattern.rule_line or not (match := OFFERED_RULE.fullmatch(text)):
        return False
    _count_rule(pattern, line)
    try:
        model, values = _look_up(pattern, split_bounds(match[1])[0])
        model.parameters.checked(values)
    except BadInput:
        return False
    set_rule(pattern, match[1], line)
    return True


def set_rule(pattern: Pattern, text: str, line: int) -> None:
    """Give the pattern the model, parameters and bounds that `text` names.

    A rule that cannot be used raises BadInput, unless the user has chosen another.
    """
    pattern.rule_line = line
    pattern.stated_rule = text
    _count_rule(pattern, line)
    way_out = "Put it beside the pattern." if SUFFIX in text else "Fix the header or pass --rule."
    with at(f"{pattern.name}, line {line}", way_out):
        pattern.table = None
        rule = text
        try:
            rule, pattern.bounds = split_bounds(text)
            _take_rule(pattern, rule, line)
        except BadInput as error:
            if pattern.rule_override is None:
                raise
            if isinstance(error, UnknownRule) or rule in pattern.search_path.inside:
                pattern.table = rule


def _take_rule(pattern: Pattern, rule: str, line: int) -> None:
    pattern.marked = asks_for_marks(rule)
    if pattern.marked and (match := HISTORY.fullmatch(rule)):
        rule = match[1]
    pattern.stated_rule = rule
    model, values = _look_up(pattern, rule)
    parameters = model.parameters.checked(values)
    pattern.model = model
    pattern.values = values
    _enlarge_bounds(pattern, parameters)
    if pattern.rule_override is None and model.pattern_files.is_ambiguous(values.get("rule", rule)):
        cause = f"{quoted(rule)} names different rules in different programs, and is read as {pattern.rule}"
        pattern.warn(line, f"{cause}. Pass --rule if another is meant.")


def _look_up(pattern: Pattern, rule: str) -> tuple[Model[Any], Mapping[str, Any]]:
    """Return a rule's model and parameters. A pattern may come from anyone, so it may name only files in its folder."""
    search_path = replace(pattern.search_path, confined=True)
    if names_a_file(rule) and len(PureWindowsPath(rule).parts) > 1 and not is_plain_file(Path(pattern.name)):
        raise BadInput(f"rule {quoted(rule)}: a pattern that is in no file may not name a path.")
    if rule.endswith(SUFFIX) and pattern.folder:
        search_path.require_inside(pattern.folder / as_path(Path(unquote(rule)).name), pattern.folder)
    model = model_for_rule(rule, pattern.folder, pattern.running)
    return model, model.with_files(model.pattern_files.read_rule(rule), search_path)


def _enlarge_bounds(pattern: Pattern, parameters: Any) -> None:
    """Raise the bounds to the size on which Golly would run them, unless Ferment saved the file."""
    pattern.enlarged_from = None
    if pattern.bounds and pattern.bounds.topology and not pattern.exact_bounds:
        topology = pattern.bounds.topology
        if (size := size_in_golly(pattern.bounds.size, topology, parameters)) != pattern.bounds.size:
            pattern.enlarged_from = pattern.bounds.size
            pattern.bounds = Bounds(bounds_text(topology, size), size, topology)


def _count_rule(pattern: Pattern, line: int) -> None:
    pattern.rules_seen += 1
    if pattern.rules_seen > MAX_RULES:
        raise pattern.error(line, f"the file names more than {MAX_RULES:,} rules. Leave one.")
