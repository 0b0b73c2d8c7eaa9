import json
from pathlib import Path

import numpy as np
import pytest

from ferment import FermentError
from ferment.models.life import hensel
from ferment.models.life.notation import NAMED_RULES, parse_rule, rule_text
from tests.models.life.families import FAMILIES, random_rule

SPELLINGS = {
    "B3/S23": ["b3s23", "S23/B3", "23/3", "Life", " conway's life ", "B3 / S32"],
    "B2/S": ["B2", "/2", "seeds"],
    "B13/S012V": ["b13s012v", "012/13V"],
    "B3678/S34678": ["Day and Night", "DayAndNight"],
    "B/S": ["/"],
    "B2/S34H": ["b2s34h", "34/2H"],
    "B2-a/S12": ["B2cekin/S12", "12/2-a", "b2nikecs12"],
    "B3-cnqy/S23-a4itz": ["b3-cnqys23-a4itz", "B3aeijkr/S23-a4zti"],
    "B1/S": ["B1ce"],
    "345/2/4": ["B2/S345/4", "B2/S345/C4", "g4b2s345", "S345/B2/G4", "star wars"],
    "B2/S345": ["345/2/2"],
    "34/2/5H": ["B2/S34H/5", "g5b2s34h"],
    "2-a/3i/9": ["B3i/S2-a/C9"],
    "R5,C0,M1,S34..58,B34..45,NM": ["5,34,45,34,58", "R5,C2,S33-57,B34-45", "r5, c1, m1, s34..58, b34..45, nm"],
    "R2,C3,M0,S1..4,B2..2,NC": ["R2,C3,M0,S1..4,B2..2,NC"],
    "R2,C2,S1-3,7,B4,NN": ["R2,C0,S7,1,2-3,B4,NN", "R2,C0,M1,S2-4,8,B4,NN"],
    "R3,C0,M1,S0..0,B4..4,NM": ["R3,C2,S,B4"],
}


@pytest.mark.parametrize(("written", "text"), [(w, text) for w, texts in SPELLINGS.items() for text in texts])
def test_spellings(written, text):
    assert rule_text(parse_rule(text)) == written


@pytest.mark.parametrize("text", [*NAMED_RULES.values(), *SPELLINGS])
def test_written_rules_read_back(text):
    assert rule_text(parse_rule(text)) == text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("B9/S23", "at most 8"),
        ("B5/S2V", "at most 4"),
        ("", "not a rule"),
        ("23", "not a rule"),
        ("HiLife", '"HighLife"'),
        ("B3/23", "not a rule"),
        ("B2z/S", 'no letter "z"'),
        ("B2a/S1H", "Moore"),
        ("B7/SH", "at most 6"),
        ("23/3/257", "from 2 to 256"),
        ("23/03/3", "B0"),
        ("R101,C0,M0,S1..2,B1..2,NM", "from 1 to 100"),
        ("R1,C0,M0,S1..2,B5..3,NM", "backwards"),
        ("R1,C0,M0,S1..10,B3..3,NM", "only 9 cells"),
        ("R2,C0,S1,B1,N+", "NM .square."),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(FermentError, match=cause):
        parse_rule(text)


def test_the_hensel_letters():
    classes = json.loads((Path(__file__).parent / "hensel.json").read_text())["classes"]
    assert {f"{n}{letter}": sorted(masks) for n in range(9) for letter, masks in hensel.LETTERS[n].items()} == classes


@pytest.mark.parametrize("family", FAMILIES)
def test_random_rules_read_back(family):
    random = np.random.default_rng(1)
    for _ in range(60):
        rule = parse_rule(random_rule(family, random))
        again = parse_rule(rule_text(rule))
        assert again.counting_centre(False) == rule.counting_centre(False)
        assert rule_text(again) == rule_text(rule)
