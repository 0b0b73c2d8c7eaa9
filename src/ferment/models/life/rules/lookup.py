"""What the text of Life's `rule` stands for: births and survivals in some notation, or a table."""

import re
from functools import lru_cache

from ferment.core.search_path import Excerpt, Named, SearchPath
from ferment.models.life.rules.notation import HISTORY, UnknownRule, parse_rule, rule_text
from ferment.models.life.rules.notation.names import gives_way
from ferment.models.life.rules.rule import HISTORY_STATES, SUPER_STATES, Rule
from ferment.models.life.rules.tables.finding import built_in_tables, built_in_text, checked, find_in_golly, find_table
from ferment.models.life.rules.tables.rule_file import is_rule_file, read_table
from ferment.models.life.rules.tables.table import Table
from ferment.util.errors import BadSetting, MissingFile, likely_meant, quoted

AnyRule = Rule | Table

VON_NEUMANNS = re.compile(r"(?i)jvn29|nobili32|hutton32")  # Golly has these in its code, and not as tables
TABLE_NAME = re.compile(r"(?i)(?=.*[^\W\d])(?!.*\.(zip|glsl|rle)$)\w[\w+.-]{,99}")


class MissingTable(UnknownRule, MissingFile):
    """The text is in no notation, and could be the name of a table, but there is none by that name."""


def rule_of(text: str) -> AnyRule:
    return read_table(text.text) if isinstance(text, Named) else _rule_called(text)


def one_spelling(text: str) -> str:
    if is_rule_file(text):
        return checked(Excerpt(text, "the rule's text", 1))
    rule = _rule_called(text)
    return rule_text(rule) if isinstance(rule, Rule) else rule.name


def with_table(text: str, search_path: SearchPath) -> str:
    """If it names a table that the search path has, that name with the table's text."""
    if isinstance(text, Named) or is_rule_file(text) or asks_for_marks(text):
        return text
    if text in search_path.inside or gives_way(text) or not _is_notation(text):
        return find_table(text, search_path) or (_is_unknown(text) and find_in_golly(text.strip(), search_path)) or text
    return text


def asks_for_marks(text: str) -> int:
    """If it is a rule with History or Super after it, how many states that has. Else 0."""
    match = None if isinstance(text, Named) else HISTORY.fullmatch(text)
    if not (match and _is_notation(match[1])):
        return 0
    return SUPER_STATES if match[2].lower() == "super" else HISTORY_STATES


def _is_unknown(text: str) -> bool:
    """Golly's tables come last, so that having Golly never changes what a name means."""
    return not _is_notation(text) and not built_in_text(text.strip())


def _is_notation(text: str) -> bool:
    try:
        parse_rule(text)
    except BadSetting:
        return False
    return True


@lru_cache(maxsize=256)
def _rule_called(text: str) -> AnyRule:
    try:
        return parse_rule(text)
    except UnknownRule as error:
        name = text.strip()
        if table := built_in_text(name):
            return read_table(table)
        if VON_NEUMANNS.fullmatch(name):
            cause = "Ferment cannot run von Neumann's 29-state rule or its relatives."
            raise UnknownRule(f"rule {quoted(name)}: {cause}", "rule") from None
        cause = f"{error} {likely_meant(name, built_in_tables())}".rstrip()
        if not TABLE_NAME.fullmatch(name):
            raise UnknownRule(cause, "rule") from None
        way_out = f"If it is a rule table, put {name}.rule beside the file, or pass its folder as --rule-folder."
        missing = MissingTable(f"{cause} {way_out}", "rule")
        missing.file_name = f"{name}.rule"
        raise missing from None
