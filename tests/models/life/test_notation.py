import json
from pathlib import Path

import numpy as np
import pytest

from ferment import FermentError
from ferment.models.life.rules import hensel
from ferment.models.life.rules.notation import parse_rule, rule_text
from ferment.models.life.rules.notation.names import ALL_RULES
from tests.models.life.families import FAMILIES, RARER_FAMILIES, random_rule

LIFE_MAP = "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"
SPELLINGS = {
    "B3/S23": [
        "b3s23",
        "S23/B3",
        "23/3",
        "Life",
        " conway's life ",
        "B3 / S32",
        LIFE_MAP,
        LIFE_MAP + "==",
        "LifeSuper",
    ],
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
    "B37/S23": ["DryLife", "dry life", "B37/S23History"],
    "B23/S": ["B2-3/S"],
    "B2o4m/S2m34H": ["b2o4ms2m34h", "B2-mp4m/S2m3omp4H"],
    "W110": ["w110"],
    "23/3/5": [LIFE_MAP + "/5"],
    "MAPHmlpiw": ["MAPHmlpiw=="],
    "R3,C0,M1,S14..23,B14..19,NM": ["r3b14t19s14t23"],
    "R2,C4,M1,S7..12,B7..9,NM": ["r2,c4,m1,s7..12,b7..9", "g4r2b7t9s7t12", "g4r2b0001c0s0007e0"],
    "R2,C2,S0,6-11,B7-9": ["r2b0001c0s0007e0z"],
    "R3,C2,S2-6,B3-5,N+": ["r3,c0,m1,s3..7,b3..5,n+"],
    "R1,C3,S3-8,B4-6,NW331231232,012H": ["R1,C3,M1,S3..8,B4..6,NW331231232,012H"],
}


@pytest.mark.parametrize(("written", "text"), [(w, text) for w, texts in SPELLINGS.items() for text in texts])
def test_spellings(written, text):
    assert rule_text(parse_rule(text)) == written


@pytest.mark.parametrize("text", [*ALL_RULES.values(), *SPELLINGS])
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
        ("B2a/S1H", 'no letter "a"'),
        ("B2a/S1V", "Moore and the hexagonal"),
        ("W31", "an even number"),
        (LIFE_MAP[:-3], "86, 22 or 6 characters .* has 83"),
        ("B456/S34L", "triangular"),
        ("R2,C2,S1,B2,NL", "triangular"),
        ("r2b01c0s07e0", "6 hexadecimal digits"),
        ("R2,C2,S1,B1,N@ff", "takes 6 digits"),
        ("R1,C2,S1,B1,NW11", "9 or 18 digits"),
        ("R1,C3,S1,B1,NW111111111,01", "each of the 3 states"),
        ("R50,C2,S1-5000000,B1,NG", "at most 1,000,000 counts"),
        ("B7/SH", "at most 6"),
        ("23/3/257", "from 2 to 256"),
        ("23/03/3", "B0"),
        ("R101,C0,M0,S1..2,B1..2,NM", "from 1 to 100"),
        ("R1,C0,M0,S1..2,B5..3,NM", "backwards"),
        ("R1,C0,M0,S1..10,B3..3,NM", "only 9 cells"),
        ("R2,C0,S1,B1,NQ", "after N must come one of M N C 2"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(FermentError, match=cause):
        parse_rule(text)


def test_the_hensel_letters():
    classes = json.loads((Path(__file__).parent / "hensel.json").read_text())["classes"]
    assert {f"{n}{letter}": sorted(masks) for n in range(9) for letter, masks in hensel.LETTERS[n].items()} == classes


@pytest.mark.parametrize("family", FAMILIES + RARER_FAMILIES)
def test_random_rules_read_back(family):
    random = np.random.default_rng(1)
    for _ in range(60):
        rule = parse_rule(random_rule(family, random))
        again = parse_rule(rule_text(rule))
        assert again.counting_centre(False) == rule.counting_centre(False)
        assert rule_text(again) == rule_text(rule)
