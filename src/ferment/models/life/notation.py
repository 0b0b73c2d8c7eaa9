"""Rule text, read in every common spelling and written in one."""

import re
from functools import lru_cache

from ferment.core.errors import BadSetting, quoted, suggest
from ferment.models.life.rule import Neighbourhood, Rule

NAMED_RULES = {
    "Life": "B3/S23",
    "HighLife": "B36/S23",
    "Day & Night": "B3678/S34678",
    "Seeds": "B2/S",
    "Life without Death": "B3/S012345678",
    "Maze": "B3/S12345",
    "Coral": "B3/S45678",
    "2x2": "B36/S125",
    "34 Life": "B34/S34",
    "Diamoeba": "B35678/S5678",
    "Morley": "B368/S245",
    "Anneal": "B4678/S35678",
    "Replicator": "B1357/S1357",
    "AntiLife": "B0123478/S01234678",
}
SUFFIXES = {"": Neighbourhood.MOORE, "v": Neighbourhood.VON_NEUMANN}
SPELLINGS = [
    re.compile(spelling + "(?P<suffix>v?)")
    for spelling in (
        r"b(?P<birth>[0-9]*)(?:[/_]?s(?P<survival>[0-9]*)|/)?",
        r"s(?P<survival>[0-9]*)(?:[/_]?b(?P<birth>[0-9]*))?",
        r"(?P<survival>[0-9]*)/(?P<birth>[0-9]*)",
    )
]


def _plain(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower().replace("&", "and"))


_BY_NAME = {_plain(name): text for name, text in NAMED_RULES.items()} | {"conwayslife": "B3/S23"}


@lru_cache(maxsize=256)
def parse_rule(text: str) -> Rule:
    def refuse(cause: str) -> BadSetting:
        return BadSetting(f"rule {quoted(text)}: {cause}", "rule")

    if ":" in text:
        raise refuse("bounds cannot be given here. Leave out the part from the colon on.")
    compact = "".join(_BY_NAME.get(_plain(text), text).lower().split())
    match = next(filter(None, (spelling.fullmatch(compact) for spelling in SPELLINGS)), None)
    if not match:
        near = suggest(text, NAMED_RULES)
        raise refuse("not a rule such as B3/S23, nor a known name." + f" {near}" * near.endswith("?"))
    birth, survival = (frozenset(map(int, match[part] or "")) for part in ("birth", "survival"))
    rule = Rule(birth, survival, SUFFIXES[match["suffix"]])
    if max(birth | survival, default=0) > rule.most:
        raise refuse(f"a cell has at most {rule.most} neighbours.")
    return rule


def rule_text(rule: Rule) -> str:
    suffix = next(letter for letter, kind in SUFFIXES.items() if kind is rule.neighbourhood)
    birth, survival = ("".join(map(str, sorted(counts))) for counts in (rule.birth, rule.survival))
    return f"B{birth}/S{survival}{suffix.upper()}"
