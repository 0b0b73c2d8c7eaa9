"""The three ways in which Golly writes Larger than Life. Text comes here in lower case with no spaces."""

import re
from dataclasses import replace

from ferment.models.life.rules.notation import shapes
from ferment.models.life.rules.rule import LONGEST_RANGE, MAX_INTERVALS, Rule, intervals
from ferment.util.errors import BadInput

MAX_COUNTS = 1_000_000  # in a list, which only heavy weights can pass
NUMBER = "[0-9]{1,9}"
ITEM = rf"{NUMBER}(?:(?:\.\.|-){NUMBER})?"
LIST = rf"(?:{ITEM}(?:,{ITEM})*)?"
LETTERED = re.compile(
    rf"r(?P<range>{NUMBER}),(?:c(?P<states>{NUMBER}),)?(?:m(?P<centre>[01]),)?"
    rf"s(?P<survival>{LIST}),b(?P<birth>{LIST})(?:,n(?P<shape>.+?))?,?"
)
FIVE_NUMBERS = re.compile(",".join([f"({NUMBER})"] * 5))


def read(text: str) -> Rule | None:
    if match := FIVE_NUMBERS.fullmatch(text):
        text = match.expand(r"r\1,c0,m1,s\4..\5,b\2..\3")
    if not (match := LETTERED.fullmatch(text)):
        return None
    reach = int(match["range"])
    if not 1 <= reach <= LONGEST_RANGE:
        raise BadInput(f"the range must be from 1 to {LONGEST_RANGE}.")
    states = max(2, int(match["states"] or 0))
    shape, weights = shapes.read(match["shape"] or "m", reach, states)
    centre = match["centre"] == "1" or bool(weights and weights.fixes_centre)
    blank = Rule(frozenset(), frozenset(), shape, states, reach, centre, weights=weights)
    # Golly lets a count reach the size of the neighbourhood with its centre, counted or not.
    most = replace(blank, centre=True, states=2).most
    rule = replace(blank, birth=_counts(match["birth"], most), survival=_counts(match["survival"], most))
    if match["centre"] == "1" and match["shape"] == "g":  # Golly then counts the cell once more, beside its weight
        rule = replace(rule, survival=frozenset(count - 1 for count in rule.survival if count))
    if not _fits_first_form(rule):
        rule = rule.counting_centre(False)
    if match["centre"] is None and _fits_first_form(rule):
        return rule.counting_centre(most not in rule.survival | rule.birth)
    return rule


def write(rule: Rule) -> str:
    if not _fits_first_form(rule):
        return write_lists(rule)
    rule = rule if rule.survival else rule.counting_centre(True)  # where S0..0 says that nothing survives
    birth, survival = (f"{min(c, default=0)}..{max(c, default=0)}" for c in (rule.birth, rule.survival))
    states = rule.states if rule.states > 2 else 0
    return f"R{rule.range},C{states},M{rule.centre:d},S{survival},B{birth},N{shapes.write(rule)}"


def write_lists(rule: Rule) -> str:
    rule = rule.counting_centre(False)
    birth, survival = (
        ",".join(str(first) if first == last else f"{first}-{last}" for first, last in intervals(counts))
        for counts in (rule.birth, rule.survival)
    )
    text = f"R{rule.range},C{rule.states},S{survival},B{birth}"
    return text if shapes.write(rule) == "M" else f"{text},N{shapes.write(rule)}"


def _fits_first_form(rule: Rule) -> bool:
    """Only the round neighbourhoods take it, as other programs may know no others there."""
    return not rule.weights and len(intervals(rule.birth)) == 1 and len(intervals(rule.survival)) <= 1


def _counts(listed: str, most: int) -> frozenset[int]:
    spans = []
    for item in filter(None, listed.split(",")):
        ends = [int(end) for end in re.findall("[0-9]+", item)]
        if ends[0] > ends[-1]:
            raise BadInput(f"the interval {item} runs backwards.")
        if ends[-1] > most:
            raise BadInput(f"this neighbourhood counts only {most} cells, so {ends[-1]} is not a possible count.")
        spans.append(range(ends[0], ends[-1] + 1))
    if most > MAX_COUNTS and sum(map(len, spans)) > MAX_COUNTS:
        raise BadInput(f"a list can hold at most {MAX_COUNTS:,} counts.")
    counts = frozenset[int]().union(*spans)
    if len(intervals(counts)) > MAX_INTERVALS:
        raise BadInput(f"a list can have at most {MAX_INTERVALS} separate intervals.")
    return counts
