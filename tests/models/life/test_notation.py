import pytest

from ferment import FermentError
from ferment.models.life.notation import NAMED_RULES, parse_rule, rule_text

SPELLINGS = {
    "B3/S23": ["b3s23", "S23/B3", "23/3", "Life", " conway's life ", "B3 / S32"],
    "B2/S": ["B2", "/2", "seeds"],
    "B13/S012V": ["b13s012v", "012/13V"],
    "B3678/S34678": ["Day and Night", "DayAndNight"],
    "B/S": ["/"],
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
    ],
)
def test_refusals(text, cause):
    with pytest.raises(FermentError, match=cause):
        parse_rule(text)
