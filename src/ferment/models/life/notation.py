"""Rule text, read in every common spelling and written in one."""

import re
from functools import lru_cache

from ferment.core.errors import BadInput, BadSetting, quoted, suggest
from ferment.models.life import hensel
from ferment.models.life.larger_notation import larger_text, parse_larger
from ferment.models.life.rule import MOST_STATES, Neighbourhood, Rule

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
    "Gnarl": "B1/S1",
    "Fredkin Diamonds": "B13/S13V",
    "Hex Life": "B2/S34H",
    "tlife": "B3/S2-i34q",
    "Just Friends": "B2-a/S12",
    "Brian's Brain": "/2/3",
    "Star Wars": "345/2/4",
    "Fireworks": "2/13/21",
    "Bugs": "R5,C0,M1,S34..58,B34..45,NM",
    "Majority": "R4,C0,M1,S41..81,B41..81,NM",
    "Waffle": "R7,C0,M1,S100..200,B75..170,NM",
    "Modern Art": "R10,C255,M1,S2..3,B3..3,NM",
}
RULE_NAMES = {text: name for name, text in NAMED_RULES.items()}
ALIASES = {"Conway's Life": "Life", "Conway": "Life", "Game of Life": "Life", "LifeHistory": "Life", "Bosco": "Bugs"}
AMBIGUOUS = ("hexlife", "bugs", "majority")  # LifeViewer has other rules by these names
LONGEST_TEXT = 4096  # twice what the longest lists of intervals take
SUFFIXES = {"v": Neighbourhood.VON_NEUMANN, "h": Neighbourhood.HEXAGONAL}

_COUNTS = "(?:[0-9](?:-?[aceijknqrtwyz]+)?)*"
_BIRTH = f"(?P<birth>{_COUNTS})"
_SURVIVAL = f"(?P<survival>{_COUNTS})"
_STATES = "(?P<states>[0-9]{1,9})"
SPELLINGS = [
    re.compile(spelling)
    for body in (f"b{_BIRTH}(?:/?s{_SURVIVAL}|/)?", f"s{_SURVIVAL}(?:/?b{_BIRTH})?", f"{_SURVIVAL}/{_BIRTH}")
    for spelling in (f"{body}(?:(?:/[cg]?|g){_STATES})?", f"[gc]{_STATES}/?{body}")
]


def _plain(name: str) -> str:
    """Without what only separates words. Other marks tell rules apart, as in Conway++."""
    return re.sub(r"""[\s_'‘’`´"“”.,;()]|(?<=\w)[-–](?=\w)""", "", name.lower().replace("&", "and"))


_BY_NAME = {_plain(name): NAMED_RULES[ALIASES.get(name, name)] for name in (*NAMED_RULES, *ALIASES)}


def is_ambiguous(text: str) -> bool:
    return _plain(text) in AMBIGUOUS


@lru_cache(maxsize=256)
def parse_rule(text: str) -> Rule:
    try:
        return _parse(text)
    except BadInput as error:
        raise BadSetting(f"rule {quoted(text)}: {error}", "rule") from None


def _parse(text: str) -> Rule:
    if len("".join(text.split())) > LONGEST_TEXT:
        raise BadInput(f"a rule can have at most {LONGEST_TEXT:,} characters.")
    if ":" in text:
        raise BadInput("bounds cannot be given here. Leave out the part from the colon on.")
    compact = re.sub("[–−]", "-", "".join(_BY_NAME.get(_plain(text), text).lower().split()))
    rule = parse_larger(compact) or _parse_nearest_neighbours(compact.replace("_", "/"))
    if rule is None:
        near = suggest(text, NAMED_RULES)
        advice = near if near.endswith("?") else "Ferment cannot run rule tables."
        raise BadInput(f"not a rule such as B3/S23, nor a known name. {advice}")
    if not 2 <= rule.states <= MOST_STATES:
        raise BadInput(f"the number of states must be from 2 to {MOST_STATES}.")
    if rule.states > 2 and 0 in rule.birth and not rule.larger:
        raise BadInput("a Generations rule cannot have B0.")
    return rule


def _parse_nearest_neighbours(text: str) -> Rule | None:
    neighbourhood = Neighbourhood.MOORE
    if suffix := re.search("[vh](?=(/[cg]?[0-9]+)?$)", text):
        neighbourhood = SUFFIXES[suffix[0]]
        text = text[: suffix.start()] + text[suffix.end() :]
    match = next(filter(None, (spelling.fullmatch(text) for spelling in SPELLINGS)), None)
    if not match or (match["survival"] is None and match["states"] and "/" in text and text[0] == "b"):
        return None  # B3/23 could be a lost S or a number of states
    parts = [re.findall("([0-9])(-?)([a-z]*)", match[part] or "") for part in ("birth", "survival")]
    birth, survival = (frozenset(int(count) for count, _, _ in part) for part in parts)
    rule = Rule(birth, survival, neighbourhood, int(match["states"] or 2))
    if max(birth | survival, default=0) > rule.most:
        raise BadInput(f"a cell has at most {rule.most} neighbours.")
    if not any(letters for part in parts for _, _, letters in part):
        return rule
    if neighbourhood is not Neighbourhood.MOORE:
        raise BadInput("Hensel letters go with the Moore neighbourhood only.")
    rule = Rule(_arrangements(parts[0]), _arrangements(parts[1]), Neighbourhood.ISOTROPIC, rule.states)
    return rule.by_count() if rule.by_count().by_arrangement() == rule else rule


def _arrangements(items: list[tuple[str, str, str]]) -> frozenset[int]:
    masks: set[int] = set()
    for count, minus, letters in items:
        known = hensel.LETTERS[int(count)]
        if wrong := next((letter for letter in letters if letter not in known), None):
            raise BadInput(f'the count {count} has no letter "{wrong}". It has {"".join(known) or "none"}.')
        for letter, images in known.items():
            if not letters or (letter in letters) != bool(minus):
                masks |= images
    return frozenset(masks)


def _lettered(masks: frozenset[int]) -> str:
    text = ""
    for count, known in hensel.LETTERS.items():
        present = [letter for letter, images in known.items() if images <= masks]
        absent = "".join(letter for letter in known if letter not in present)
        if present:
            text += str(count)
        if present and absent:
            text += min("".join(present), f"-{absent}", key=len)
    return text


def rule_text(rule: Rule) -> str:
    if rule.larger:
        return larger_text(rule)
    birth, survival = (
        _lettered(counts) if rule.isotropic else "".join(map(str, sorted(counts)))
        for counts in (rule.birth, rule.survival)
    )
    suffix = next((letter.upper() for letter, kind in SUFFIXES.items() if kind is rule.neighbourhood), "")
    return (f"B{birth}/S{survival}" if rule.states == 2 else f"{survival}/{birth}/{rule.states}") + suffix
