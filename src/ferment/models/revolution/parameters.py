"""Revolution's parameters. Sliders, uniforms and the table in docs/revolution.md follow from these."""

from typing import Any

from ferment.core.model.parameters import Parameters, setting


def _start(default: float, help: str) -> Any:
    return setting(default, 0, 1, group="Start", help=help, starting=True)


# fmt: off
class RevolutionParameters(Parameters):
    fixed_point = True

    white_density: float = _start(0.07, "The chance that a place starts WHITE.")
    neutral_density: float = _start(0.0, "The chance that a place that is not WHITE starts NEUTRAL.")
    cluster_density: float = _start(0.0012, "The chance that a place starts as the centre of a 3×3 block of RED.")

    sight: int = setting(5, 1, 8, group="Movement",
        help="How far a cell feels the pull of others.")
    patience: int = setting(8, 0, 255, group="Movement",
        help="Steps that a WHITE stands still before it tries a random step.")
    wander: float = setting(0.5, 0, 1, group="Movement",
        help="The chance that a WHITE with no RED in sight tries a random step.")

    fear_radius: int = setting(4, 1, 8, group="Fear",
        help="RED within this distance cause fear.")
    support_radius: int = setting(2, 1, 8, group="Fear",
        help="WHITE within this distance are allies.")
    base_allies: int = setting(3, 0, 288, group="Fear",
        help="Allies that a WHITE needs to be bold with no RED in view.")
    fear_factor: float = setting(2.0, 0, 16, group="Fear",
        help="More allies needed for each RED in view.")
    max_fear: int = setting(16, 0, 288, group="Fear",
        help="The most allies that fear can add to the need.")

    supporters: int = setting(2, 1, 8, group="Uprising",
        help="Bold WHITE neighbours that make a WHITE an attacker.")
    attackers: int = setting(2, 1, 8, group="Uprising",
        help="Neighbouring attackers that put a RED under siege.")
    buildup: int = setting(3, 1, 63, group="Uprising",
        help="Steps of unbroken siege that eliminate a RED.")
    collapse_ring: int = setting(8, 1, 17, group="Uprising",
        help="WHITE around a block that scatter it. There is room for 16, so 17 means never.")

    legitimacy: int = setting(60, 1, 255, group="Legitimacy",
        help="Steps that a RED lasts once it is loose.")
    isolated_decay: int = setting(3, 0, 255, group="Legitimacy",
        help="What a loose RED with fewer than two RED neighbours loses from its timer each step.")
    max_energy: int = setting(100, 0, 255, group="Legitimacy",
        help="The most energy that a RED can hold.")
    regen: int = setting(1, 0, 255, group="Legitimacy",
        help="Energy that a legitimate RED gains each step.")

    move_chance: float = setting(0.5, 0, 1, group="Force",
        help="The chance that a block considers advancing.")
    move_cost: int = setting(2, 0, 255, group="Force",
        help="Energy that each cell of a block pays to advance.")
    trample_cost: int = setting(10, 0, 255, group="Force",
        help="More energy for each WHITE or NEUTRAL in the block's way.")
    strike_cost: int = setting(40, 0, 255, group="Force",
        help="Energy that a legitimate RED pays to eliminate a WHITE.")
    reaction: int = setting(4, 0, 62, group="Force",
        help="Steps that a RED waits beside a WHITE before it strikes. Stress shortens the wait.")
    counter_chance: float = setting(0.25, 0, 1, group="Force",
        help="The chance that a loose RED makes its one attack.")

    rebuild_threshold: int = setting(7, 1, 9, group="Rebuilding",
        help="RED in a 3×3 square that make its empty places gaps to fill. 9 means never.")
    rebuild_chance: float = setting(0.04, 0, 1, group="Rebuilding",
        help="The chance that a RED beside a gap tries to fill it.")
    rebuild_cost: int = setting(20, 0, 255, group="Rebuilding",
        help="Energy that a RED pays to fill a gap.")

    spawn_chance: float = setting(0.75, 0, 1, group="Backlash",
        help="The chance that an empty place beside an eliminated WHITE spawns a cell.")
    white_share: float = setting(0.5, 0, 1, group="Backlash",
        help="The chance that a spawned cell is WHITE and not NEUTRAL.")
    red_to_convert: int = setting(3, 1, 9, group="Backlash",
        help="RED neighbours that win a NEUTRAL over. 9 means never.")
    white_to_convert: int = setting(4, 1, 9, group="Backlash",
        help="WHITE neighbours that win a NEUTRAL over. 9 means never.")
    convert_chance: float = setting(0.25, 0, 1, group="Backlash",
        help="The chance that a NEUTRAL considers taking a side.")

    tension_gain: float = setting(400.0, 0, 10000, group="Stress",
        help="Tension is the step's casualties per head of population, times this, up to 1.")
    stress_rate: float = setting(0.003, 0, 1, group="Stress",
        help="The share of the gap to the tension that stress closes each step.")
    stress_relief: float = setting(1.0, 0, 1, group="Stress",
        help="The share of fear that full stress takes away.")

    dominance: float = setting(0.67, 0, 1, group="Outcome",
        help="RED's share of the population at which the regime has won.")
# fmt: on
