"""Birth and survival counts at range 1, as in B3/S23, 345/2/4 and B2-a/S12. Text comes in lower case with no spaces."""

import re

from ferment.models.life.rules.rule import LETTERS, Neighbourhood, Rule
from ferment.util.errors import BadInput

SUFFIXES = {"v": Neighbourhood.VON_NEUMANN, "h": Neighbourhood.HEXAGONAL}

_COUNTS = "(?:[0-9]-?[aceijkmnopqrtwyz]*)*"
_BIRTH = f"(?P<birth>{_COUNTS})"
_SURVIVAL = f"(?P<survival>{_COUNTS})"
_STATES = "(?P<states>[0-9]{1,9})"
SPELLINGS = [
    re.compile(spelling)
    for body in (f"b{_BIRTH}(?:/?s{_SURVIVAL}|/)?", f"s{_SURVIVAL}(?:/?b{_BIRTH})?", f"{_SURVIVAL}/{_BIRTH}")
    for spelling in (f"{body}(?:(?:/[cg]?|g){_STATES})?", f"[gc]{_STATES}/?{body}")
]

Letters = dict[int, dict[str, frozenset[int]]]


def read(text: str) -> Rule | None:
    text = text.replace("_", "/")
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
    if neighbourhood not in LETTERS:
        raise BadInput("letters go with the Moore and the hexagonal neighbourhood only.")
    birth, survival = (_arrangements(part, LETTERS[neighbourhood]) for part in parts)
    return Rule(birth, survival, neighbourhood, rule.states, arranged=True).simplest()


def write(rule: Rule) -> str | None:
    """None if it tells apart arrangements that no letters do."""
    rule = rule.simplest()
    if not rule.arranged:
        birth, survival = ("".join(map(str, sorted(counts))) for counts in (rule.birth, rule.survival))
    elif has_letters(rule):
        birth, survival = (_lettered(masks, LETTERS[rule.neighbourhood]) for masks in (rule.birth, rule.survival))
    else:
        return None
    suffix = next((letter.upper() for letter, kind in SUFFIXES.items() if kind is rule.neighbourhood), "")
    return (f"B{birth}/S{survival}" if rule.states == 2 else f"{survival}/{birth}/{rule.states}") + suffix


def has_letters(rule: Rule) -> bool:
    """Whether an arranged rule takes each letter whole or not at all."""
    return rule.neighbourhood in LETTERS and all(
        images <= masks or images.isdisjoint(masks)
        for masks in (rule.birth, rule.survival)
        for known in LETTERS[rule.neighbourhood].values()
        for images in known.values()
    )


def _arrangements(items: list[tuple[str, str, str]], alphabet: Letters) -> frozenset[int]:
    masks: set[int] = set()
    for count, minus, letters in items:
        known = alphabet[int(count)]
        if wrong := next((letter for letter in letters if letter not in known), None):
            raise BadInput(f'the count {count} has no letter "{wrong}". It has {"".join(known) or "none"}.')
        for letter, images in known.items():
            if not letters or (letter in letters) != bool(minus):
                masks |= images
    return frozenset(masks)


def _lettered(masks: frozenset[int], alphabet: Letters) -> str:
    text = ""
    for count, known in alphabet.items():
        present = [letter for letter, images in known.items() if images <= masks]
        absent = "".join(letter for letter in known if letter not in present)
        if present:
            text += str(count)
        if present and absent:
            text += min("".join(present), f"-{absent}", key=len)
    return text
