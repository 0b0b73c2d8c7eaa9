"""What the commonest objects are called, as on LifeWiki."""

from ferment.models.life.rules.rule import Rule

UNSETTLED = "zz_UNSETTLED"  # in place of an apgcode, for cells that do not come back on their own
WALLED = "zz_WALLED"  # and for those that do only because of a wall, or of the edge of a plane
NAMES = {
    "xs4_33": "block",
    "xs4_252": "tub",
    "xs5_253": "boat",
    "xs6_696": "beehive",
    "xs6_356": "ship",
    "xs6_25a4": "barge",
    "xs6_39c": "aircraft carrier",
    "xs6_bd": "snake",
    "xs7_2596": "loaf",
    "xs7_25ac": "long boat",
    "xs7_178c": "eater 1",
    "xs7_3lo": "long snake",
    "xs8_6996": "pond",
    "xs8_69ic": "mango",
    "xs8_25ak8": "long barge",
    "xs8_35ac": "long ship",
    "xs8_3pm": "shillelagh",
    "xs8_178k8": "tub with tail",
    "xs8_312ko": "canoe",
    "xs9_31ego": "integral sign",
    "xs9_178ko": "trans-boat with tail",
    "xs9_178kc": "cis-boat with tail",
    "xs9_4aar": "hat",
    "xs9_25ako": "very long boat",
    "xs10_g8o652z01": "boat-tie",
    "xs10_35ako": "very long ship",
    "xs10_32qr": "block on table",
    "xs10_178kk8": "beehive with tail",
    "xs10_69ar": "loop",
    "xs11_g8o652z11": "boat tie ship",
    "xs11_g0s453z11": "elevener",
    "xs12_g8o653z11": "ship-tie",
    "xs12_raar": "mirrored table",
    "xs14_g88m952z121": "half-bakery",
    "xs14_69bqic": "paperclip",
    "xs14_g88b96z123": "big S",
    "xs14_6970796": "cis-mirrored bun",
    "xs14_j1u066z11": "block on dock",
    "xs14_69bo8a6": "fourteener",
    "xs15_354cgc453": "moose antlers",
    "xs16_g88m996z1221": "bi-pond",
    "xs16_j1u0696z11": "beehive on dock",
    "xs16_69egmiczx1": "scorpion",
    "xs17_2ege1ege2": "twin hat",
    "xs18_rhe0ehr": "dead spark coil",
    "xp2_7": "blinker",
    "xp2_7e": "toad",
    "xp2_318c": "beacon",
    "xp2_2a54": "clock",
    "xp2_31ago": "bipole",
    "xp2_0g0k053z32": "quadpole",
    "xp2_g8gid1e8z1226": "great on-off",
    "xp2_rhewehr": "spark coil",
    "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401": "pulsar",
    "xp4_37bkic": "mold",
    "xp4_ssj3744zw3": "mazing",
    "xp5_idiidiz01w1": "octagon 2",
    "xp6_ccb7w66z066": "unix",
    "xp8_gk2gb3z11": "figure eight",
    "xp8_g3jgz1ut": "blocker",
    "xp14_j9d0d9j": "tumbler",
    "xp15_4r4z4r4": "pentadecathlon",
    "xq4_153": "glider",
    "xq4_6frc": "lightweight spaceship",
    "xq4_27dee6": "middleweight spaceship",
    "xq4_27deee6": "heavyweight spaceship",
    "xq7_3nw17862z6952": "loafer",
}
EMITTER_NAMES = {
    "yl144_1_16_afb5f3db909e60548f086e22ee3353ac": "block-laying switch engine",
    "yl384_1_59_7aeb1999980c43b4945fb7fcdb023326": "glider-producing switch engine",
}
KINDS = {
    "xs": "still life of {} cells",
    "xp": "oscillator of period {}",
    "xq": "spaceship of period {}",
    "yl": "gun or puffer",
}


def name_of(code: str, rule: Rule) -> str:
    """Return an object's common name if it has one, and otherwise say what kind of object it is."""
    if code == UNSETTLED:
        return "not settled"
    if code == WALLED:
        return "needs a wall"
    if code in EMITTER_NAMES:
        return EMITTER_NAMES[code]
    if code in NAMES and not rule.hexagonal:
        return NAMES[code]
    return "dot" if code == "xs1_1" else KINDS[code[:2]].format(code[2:].partition("_")[0])
