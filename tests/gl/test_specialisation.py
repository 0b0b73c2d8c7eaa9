"""When a rule is compiled in. The clocks are pretend ones, so nothing here depends on the machine's speed."""

import numpy as np
import pytest

import ferment
from ferment.gl import shaders
from ferment.gl.commands.queue import Timing
from tests.gl.watching import each_draw
from tests.support import cli

COMPILE = 1.0  # seconds, for any program
STEP_SHADERS = [
    "life/step.frag",
    "life/steppers/larger.frag",
    "life/steppers/square.frag",
    "revolution/fast/survey_far.frag",
]
FAMILIES = ["R9,C0,M1,S20..170,B130..150,NM", "B3/S23", "/2/3", "Bugs", "B3/S2-i34q"]


class Driver:
    """Starts with no program, and notes each draw that steps: "generic" or "specialised", and its time."""

    def __init__(self, monkeypatch):
        self.seconds_per_work, self.draws, self.generic_seconds = 1e-5, [], 0.0
        compile_seconds = shaders.Shaders.compile_seconds
        used = self._used = set()

        def pretend(files, name, defines):
            return COMPILE if (name, repr(defines)) in used and compile_seconds(files, name, defines) else None

        monkeypatch.setattr(shaders.Shaders, "compile_seconds", pretend)
        monkeypatch.setattr(Timing, "seconds", property(lambda timing: timing.work * self.seconds_per_work))

    def note(self, drawn):
        self._used.add((drawn.name, repr(drawn.defines)))
        if drawn.name in STEP_SHADERS and drawn.defines.get("GENERATIONS") != 0:
            is_specialised = any(key in drawn.defines for key in ("BIRTH", "RANGE", "SIGHT"))
            self.draws.append("specialised" if is_specialised else "generic")
            if not is_specialised:
                self.generic_seconds += drawn.work * self.seconds_per_work

    def used(self):
        draws, self.draws = self.draws, []
        return set(draws)


@pytest.fixture
def driver(monkeypatch):
    driver = Driver(monkeypatch)
    with each_draw(driver.note):
        yield driver


def run(rule, size, *calls):
    with ferment.life(rule, size=size, seed=1) as world:
        for steps in calls:
            world.step(steps)
        return world.cells()


@pytest.mark.parametrize("rule", FAMILIES)
def test_a_script_and_a_command_start_a_large_soup_on_a_specialised_program(rule, driver):
    run(rule, 2048, 10, 10)
    assert driver.used() == {"specialised"}
    assert cli("run", "--rule", rule, "--size", 2048, "--steps", 10).status == 0
    assert driver.used() == {"specialised"}


def test_a_program_at_hand_is_used_however_small_the_job(driver):
    run("B36/S23", (515, 513), 8)
    driver.used()
    run("B36/S23", (9, 7), 8)
    assert driver.used() == {"specialised"}


def test_many_rules_run_briefly_share_one_program(driver):
    for survival in range(9):
        run(f"B3/S{survival}", (131, 67), 16)
    assert driver.used() == {"generic"}


def test_only_a_familys_first_rule_is_compiled_unmeasured(driver):
    driver.seconds_per_work = 1e-7
    run("B3/S23", (515, 513), 8)
    assert driver.used() == {"specialised"}
    run("B36/S23", (515, 513), 8)
    assert driver.used() == {"generic"}


@pytest.mark.parametrize("worlds", [1, 40])
def test_small_calls_add_up_to_the_time_that_compiling_takes(worlds, driver):
    driver.seconds_per_work = 4e-5
    for _ in range(worlds):
        run("B36/S23", (131, 67), *[8] * (80 // worlds))
    # The specialised program is twice as long as the generic one, which took COMPILE.
    assert COMPILE < driver.generic_seconds < 2 * COMPILE
    first_specialised = driver.draws.index("specialised")
    assert set(driver.draws[first_specialised:]) == {"specialised"}


def test_one_slow_compile_among_cached_ones_makes_it_wary(driver, monkeypatch):
    pretend = shaders.Shaders.compile_seconds

    def cached_but_for_one_rule(files, name, defines):
        seconds = pretend(files, name, defines)
        return seconds and (COMPILE if defines.get("SURVIVAL") == "4u" else 0.001)

    monkeypatch.setattr(shaders.Shaders, "compile_seconds", cached_but_for_one_rule)
    compiled = []
    for survival in range(6):
        run(f"B3/S{survival}", (131, 67), 32, 32, 32, 32)
        compiled.append("specialised" in driver.used())
    assert compiled == [True, True, True, False, False, False]


def test_a_fast_card_compiles_later_than_a_slow_one(driver):
    driver.seconds_per_work = 4e-7
    run("B36/S23", (131, 67), *[8] * 80)
    assert driver.used() == {"generic"}


def test_a_long_call_compiles_as_soon_as_it_is_measured_even_part_way_through_the_grid(driver, on_device):
    on_device(draw_texels=60)
    run("B3/S23", (131, 203), 8)
    whole_grid, driver.draws, driver.seconds_per_work = len(driver.draws), [], 1e-3
    cells = run("B36/S23", (131, 203), 40)
    assert 0 < driver.draws.count("generic") < whole_grid / 2 and "specialised" in driver.draws
    with ferment.life("B36/S23", size=(131, 203), seed=1, engine="reference") as reference:
        reference.step(40)
        assert np.array_equal(cells, reference.cells())


def test_nothing_is_compiled_while_a_slider_is_held_but_what_is_at_hand_is_used(driver):
    driver.seconds_per_work = 1
    with ferment.life(size=(515, 513), seed=1) as world:
        world.step(8)
        world._simulation.shaders.may_compile = False
        for rule, expected in (("B3/S23", "specialised"), ("B36/S23", "generic"), ("B3/S23", "specialised")):
            driver.used()
            world.set(rule=rule)
            world.step(64)
            assert driver.used() == {expected}


def test_revolution_follows_the_same_policy(driver, on_device):
    on_device(specialise_first_from=40 * 40)
    driver.seconds_per_work = 1e-9
    with ferment.revolution(size=(46, 38), seed=1) as world:
        world.step()
        assert driver.used() == {"specialised"}
        world.set(sight=world.parameters["sight"] - 1)
        world.step(3)
        assert driver.used() == {"generic"}
        driver.seconds_per_work = 1
        world.step(9)
        assert driver.draws[-1] == "specialised"
