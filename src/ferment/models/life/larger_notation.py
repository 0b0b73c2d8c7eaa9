"""The three ways of writing a Larger than Life rule. Text comes here in lower case with no spaces."""

import re
from dataclasses import replace

from ferment.core.errors import BadInput
from ferment.models.life.rule import LONGEST_RANGE, MOST_INTERVALS, Neighbourhood, Rule, intervals

SHAPES = {"m": Neighbourhood.SQUARE, "n": Neighbourhood.DIAMOND, "c": Neighbourhood.CIRCLE}
NUMBER = "[0-9]{1,9}"
ITEM = rf"{NUMBER}(?:(?:\.\.|-){NUMBER})?"
LIST = rf"(?:{ITEM}(?:,{ITEM})*)?"
LETTERED = re.compile(
    rf"r(?P<range>{NUMBER}),(?:c(?P<states>{NUMBER}),)?(?:m(?P<centre>[01]),)?"
    rf"s(?P<survival>{LIST}),b(?P<birth>{LIST})(?:,n(?P<shape>.+))?,?"
)
FIVE_NUMBERS = re.compile(",".join([f"({NUMBER})"] * 5))


def parse_larger(text: str) -> Rule | None:
    if match := FIVE_NUMBERS.fullmatch(text):
        text = match.expand(r"r\1,c0,m1,s\4..\5,b\2..\3")
    if not (match := LETTERED.fullmatch(text)):
        return None
    if not 1 <= int(match["range"]) <= LONGEST_RANGE:
        raise BadInput(f"the range must be from 1 to {LONGEST_RANGE}.")
    if (shape := SHAPES.get(match["shape"] or "m")) is None:
        raise BadInput("the neighbourhood must be NM (square), NN (diamond) or NC (circle).")
    states = max(2, int(match["states"] or 0))
    blank = Rule(frozenset(), frozenset(), shape, states, int(match["range"]), match["centre"] == "1")
    # Golly lets a count reach the size of the neighbourhood with its centre, counted or not.
    most = replace(blank, centre=True).most
    rule = replace(blank, birth=_counts(match["birth"], most), survival=_counts(match["survival"], most))
    if not _fits_first_form(rule):
        rule = rule.counting_centre(False)
    if match["centre"] is None and _fits_first_form(rule):
        return rule.counting_centre(most not in rule.survival | rule.birth)
    return rule


def larger_text(rule: Rule) -> str:
    shape = "N" + next(letter.upper() for letter, kind in SHAPES.items() if kind is rule.neighbourhood)
    if _fits_first_form(rule):
        rule = rule if rule.survival else rule.counting_centre(True)  # where S0..0 says that nothing survives
        birth, survival = (f"{min(c, default=0)}..{max(c, default=0)}" for c in (rule.birth, rule.survival))
        states = rule.states if rule.states > 2 else 0
        return f"R{rule.range},C{states},M{rule.centre:d},S{survival},B{birth},{shape}"
    rule = rule.counting_centre(False)
    birth, survival = (
        ",".join(str(first) if first == last else f"{first}-{last}" for first, last in intervals(counts))
        for counts in (rule.birth, rule.survival)
    )
    text = f"R{rule.range},C{rule.states},S{survival},B{birth}"
    return text if shape == "NM" else f"{text},{shape}"


def _fits_first_form(rule: Rule) -> bool:
    return len(intervals(rule.birth)) == 1 and len(intervals(rule.survival)) <= 1


def _counts(listed: str, most: int) -> frozenset[int]:
    counts: set[int] = set()
    for item in filter(None, listed.split(",")):
        ends = [int(end) for end in re.findall("[0-9]+", item)]
        if ends[0] > ends[-1]:
            raise BadInput(f"the interval {item} runs backwards.")
        if ends[-1] > most:
            raise BadInput(f"this neighbourhood has only {most} cells, so {ends[-1]} is not a possible count.")
        counts.update(range(ends[0], ends[-1] + 1))
    if len(intervals(frozenset(counts))) > MOST_INTERVALS:
        raise BadInput(f"a list can have at most {MOST_INTERVALS} separate intervals.")
    return frozenset(counts)
