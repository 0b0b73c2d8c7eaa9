"""Rule text, read in every common spelling and written in one. Each notation has a module."""

import re
from functools import lru_cache

from ferment.models.life.rules.notation import catagolue, counts, larger, maps, wolfram
from ferment.models.life.rules.notation.names import ALL_RULES, NAMED_RULES, RULE_NAMES, spelt_out
from ferment.models.life.rules.rule import MAX_STATES, Rule
from ferment.util.errors import BadInput, BadSetting, likely_meant, quoted

__all__ = ["NAMED_RULES", "RULE_NAMES", "parse_rule", "rule_text"]

LONGEST_TEXT = 4096  # twice what the longest lists of intervals take
HISTORY = re.compile(r"(?is)(.+?)[\s_-]*(history|super)\s*")
TRIANGULAR = re.compile(r"b[0-9xyz]*/?s[0-9xyz]*(/[cg]?[0-9]+)?l[eviobr]?|r[0-9]+,.*,n(l|[@w][0-9a-f,]+l)")


class UnknownRule(BadSetting):
    """The text is in no notation, so it may be the name of a rule table."""


@lru_cache(maxsize=256)
def parse_rule(text: str) -> Rule:
    """History or Super after it is passed over."""
    try:
        marked = HISTORY.fullmatch(text)
        rule = _parse(text) or (marked and _parse(marked[1]))
    except BadInput as error:
        raise BadSetting(f"rule {quoted(text)}: {error}", "rule") from None
    if not rule:
        cause = f"rule {quoted(text)}: not a rule such as B3/S23, nor a known name."
        raise UnknownRule(f"{cause} {likely_meant(text, ALL_RULES)}".rstrip(), "rule")
    return rule


def rule_text(rule: Rule) -> str:
    if rule.larger:
        return larger.write(rule)
    return counts.write(rule) or wolfram.write(rule) or maps.write(rule)


def _parse(text: str) -> Rule | None:
    compact = re.sub("[–−]", "-", "".join(text.split()))
    if len(compact) > LONGEST_TEXT:
        raise BadInput(f"a rule can have at most {LONGEST_TEXT:,} characters.")
    if ":" in text:
        raise BadInput("bounds cannot be given here. Leave out the part from the colon on.")
    if HISTORY.fullmatch(compact) and not maps.read(compact):
        return None
    lower = re.sub("[–−]", "-", "".join(spelt_out(text).lower().split()))
    if TRIANGULAR.fullmatch(lower):
        raise BadInput("Ferment cannot run triangular grids.")
    rule = (
        maps.read(compact) or wolfram.read(lower) or catagolue.read(lower) or larger.read(lower) or counts.read(lower)
    )
    if rule and not 2 <= rule.states <= MAX_STATES:
        raise BadInput(f"the number of states must be from 2 to {MAX_STATES}.")
    if rule and rule.states > 2 and 0 in rule.birth and not rule.larger:
        raise BadInput("a Generations rule cannot have B0.")
    return rule
