"""The names by which rules are known."""

import re

# The presets. These names always mean these rules.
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
ALIASES = {"Conway's Life": "Life", "Conway": "Life", "Game of Life": "Life", "Bosco": "Bugs"}
# A rule table of the same name comes before these.
MORE_RULES = {
    "DryLife": "B37/S23",
    "Pedestrian Life": "B38/S23",
    "EightLife": "B3/S238",
    "HoneyLife": "B38/S238",
    "LowDeath": "B368/S238",
    "LowLife": "B3/S13",
    "DotLife": "B3/S023",
    "DrighLife": "B367/S23",
    "IronLife": "B36/S238",
    "Grounded Life": "B35/S23",
    "Pseudo Life": "B357/S238",
    "LongLife": "B345/S5",
    "InverseLife": "B0123478/S34678",
    "SnowLife": "B3/S1237",
    "Flock": "B3/S12",
    "HighFlock": "B36/S12",
    "DryFlock": "B37/S12",
    "EightFlock": "B3/S128",
    "HoneyFlock": "B38/S128",
    "Blinkers": "B345/S2",
    "Castles": "B3678/S135678",
    "Corrosion of Conformity": "B3/S124",
    "Electrified Maze": "B45/S12345",
    "Gems Minor": "B34578/S456",
    "Amoeba": "B357/S1358",
    "Assimilation": "B345/S4567",
    "Bacteria": "B34/S456",
    "Coagulations": "B378/S235678",
    "Fredkin": "B1357/S02468",
    "Gems": "B3457/S4568",
    "Geology": "B3578/S24678",
    "H-trees": "B1/S012345678",
    "Holstein": "B35678/S4678",
    "Iceballs": "B25678/S5678",
    "Live Free or Die": "B2/S0",
    "Mazectric": "B3/S1234",
    "Maze with Mice": "B37/S12345",
    "Mazectric with Mice": "B37/S1234",
    "Plow World": "B378/S012345678",
    "Serviettes": "B234/S",
    "Stains": "B3678/S235678",
    "Vote": "B5678/S45678",
    "Walled Cities": "B45678/S2345",
    "LeapLife": "B2n3/S23-q",
    "tDryLife": "B37/S2-i34q",
    "tHighLife": "B36/S2-i34q",
    "Salad": "B2i34c/S2-i3",
    "GoatFlock": "B2in3/S123a",
    "Snowflakes": "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e",
    "Banners": "2367/3457/5",
    "BelZhab": "23/23/8",
    "Bloomerang": "234/34678/24",
    "Bombers": "345/24/25",
    "Brain 6": "6/246/3",
    "Burst": "0235678/3468/9",
    "Caterpillars": "124567/378/4",
    "Cooties": "23/2/8",
    "Faders": "2/2/25",
    "Frogs": "12/34/3",
    "Lava": "12345/45678/8",
    "Lines": "012345/458/3",
    "Living on the Edge": "345/3/6",
    "Nova": "45678/2478/25",
    "OrthoGo": "3/2/4",
    "Prairie on Fire": "345/34/6",
    "Rake": "3467/2678/6",
    "Snake": "03467/25/6",
    "Spirals": "2/234/5",
    "Sticks": "3456/2/6",
    "Swirl": "23/34/8",
    "Transers": "345/26/5",
    "Wanderers": "345/34678/5",
    "Worms": "3467/25/6",
    "Xtasy": "1456/2356/16",
    "Bugsmovie": "R10,C0,M1,S123..212,B123..170,NM",
    "Globe": "R8,C0,M0,S163..223,B74..252,NM",
    "Majorly": "R7,C0,M1,S113..225,B113..225,NM",
}
MORE_ALIASES = {
    "Conway's Game of Life": "Life",
    "Bosco's Rule": "Bugs",
    "Flakes": "Life without Death",
    "Move": "Morley",
    "Persian Rug": "Serviettes",
}
AMBIGUOUS = ("hexlife", "bugs", "majority")  # LifeViewer has other rules by these names
RULE_NAMES = {text: name for name, text in NAMED_RULES.items()}
ALL_RULES = NAMED_RULES | MORE_RULES


def plain(name: str) -> str:
    """Without what only separates words. Other marks tell rules apart, as in Conway++."""
    return re.sub(r"""[\s_'‘’`´"“”.,;()]|(?<=\w)[-–](?=\w)""", "", name.lower().replace("&", "and"))


_PRESETS = {plain(name): NAMED_RULES[ALIASES.get(name, name)] for name in (*NAMED_RULES, *ALIASES)}
_OTHERS = {plain(name): ALL_RULES[MORE_ALIASES.get(name, name)] for name in (*MORE_RULES, *MORE_ALIASES)}


def spelt_out(text: str) -> str:
    """The rule that a name stands for. Other text stays as it is."""
    return _PRESETS.get(plain(text)) or _OTHERS.get(plain(text), text)


def gives_way(text: str) -> bool:
    """Whether it is a name that a rule table may take for itself."""
    return plain(text) in _OTHERS


def is_ambiguous(text: str) -> bool:
    return plain(text) in AMBIGUOUS
