"""When the device is measured, what is made of the timings, and how the result is kept. The timings are made up."""

import json
from dataclasses import replace
from types import SimpleNamespace

import pytest

import ferment
from ferment.gl import device as devices
from ferment.gl import launch
from ferment.gl.commands.queue import QUEUE
from ferment.gl.device import CARD, device, measurements
from ferment.gl.measurements import NEVER, Measurements, load_measurements, measurements_path
from ferment.gl.shaders import Shaders
from ferment.gl.shading import programs
from ferment.models.life.gpu import trials, tuning
from ferment.models.life.gpu.steppers import strips
from ferment.study import self_test
from ferment.study.sweep import worker
from tests.support import cli, python, require_mesa, watching_draws


class Card:
    """The race and the checks are really drawn, but on this card they take the times that are set here."""

    def __init__(self, monkeypatch):
        self.race_seconds = {"fragment": 0.002, "compute": 0.002}  # as for the default `draw_texels`
        self.spoils_compute = False
        self.races = self.trials = 0
        self.overheads = {"temporal blocks": 1e-6, "wide blocks": 4e-6, "strips": 9e-6}
        self.rates = {"temporal blocks": 1e12, "wide blocks": 2e12, "strips": 4e12}
        self.now = 0.0
        self._race = launch._race
        monkeypatch.setattr(tuning, "time", SimpleNamespace(perf_counter=lambda: self.now))
        monkeypatch.setattr(devices, "SOFTWARE", replace(CARD, specialise_first_from=1))
        monkeypatch.setattr(launch, "_race", self.race)
        monkeypatch.setattr(trials, "generation_seconds", self.generation_seconds)
        monkeypatch.setattr(trials, "round_seconds", lambda shaders: 0.001)

    def run_for(self, seconds, world, every=16, gap=0.5):
        for _ in range(int(seconds / gap)):
            world.step(every)
            self.now += gap

    def race(self, program, size):
        self.races += 1
        drawn = self._race(program, launch.Size(21, 13))[1]
        is_compute = isinstance(program, programs.ComputeProgram)
        return self.race_seconds["compute" if is_compute else "fragment"], drawn + (is_compute and self.spoils_compute)

    def generation_seconds(self, shaders, stepper, size):
        self.trials += 1
        is_half_idle = stepper == "strips" and device().strips_at_once < 2 * CARD.strips_at_once
        return self.overheads[stepper] + size.area / self.rates[stepper] * (1 + is_half_idle)


@pytest.fixture
def card(monkeypatch):
    return Card(monkeypatch)


def start_again():
    """As a new process does."""
    devices._profile = devices._measured = None
    tuning.SCHEDULE.__init__()


def step_life(side=40):
    with ferment.life(size=side, seed=1) as world, watching_draws() as drawn:
        world.step(16)
    return dict(drawn)


@pytest.mark.parametrize(("seconds", "expected"), [(0.0001, "compute"), (0.0016, "fragment"), (0.006, "fragment")])
def test_compute_is_chosen_only_where_it_is_clearly_faster_and_the_race_is_run_once(seconds, expected, card):
    card.race_seconds["compute"] = seconds
    assert Shaders().launch == expected
    start_again()
    assert (Shaders().launch, card.races) == (expected, 2)


@pytest.mark.parametrize(
    ("slower", "texels"), [(1, 1 << 20), (2, 1 << 20), (8, 1 << 17), (1 / 8, 1 << 23), (1e-4, 1 << 24)]
)
def test_the_size_of_a_draw_follows_the_race(slower, texels, card):
    card.race_seconds = dict.fromkeys(card.race_seconds, 0.002 * slower)
    assert Shaders().launch == "fragment"
    assert (device().draw_texels, device().queued_texels) == (texels, texels)
    assert device().draw_operations == CARD.draw_operations // (8 if slower == 8 else 1)


def test_nothing_races_for_edited_shaders_or_once_the_user_has_chosen(card, shader_copies, monkeypatch):
    assert Shaders(shader_copies).launch == "fragment"
    monkeypatch.setenv("FERMENT_LAUNCH", " Fragment")
    assert (Shaders().launch, card.races) == ("fragment", 0)


def test_nothing_races_in_software(monkeypatch):
    monkeypatch.setattr(devices, "CARD", devices.SOFTWARE)
    monkeypatch.setattr(launch, "_race", None)
    assert Shaders().launch == "fragment"


def test_a_fast_but_wrong_launch_is_not_used(card):
    card.race_seconds["compute"], card.spoils_compute = 0.0001, True
    with pytest.warns(match="compute shaders fail their test"):
        assert Shaders().launch == "fragment"


def test_each_stepper_is_used_from_where_it_is_faster(card):
    assert tuning.measure_device()
    # Wide blocks gain on 6 million cells, and strips on 20 million. A round costs what a million texels do.
    assert measurements() == Measurements(
        launch="fragment",
        draw_texels=1 << 20,
        wide_blocks_from=1 << 17,
        strips_from=1 << 19,
        strips_at_once=2 * CARD.strips_at_once,
        round_overhead=1 << 20,
        sparse_from=1 << 22,
    )
    start_again()
    assert device().strips_from == 1 << 19


def test_a_stepper_that_wins_only_on_small_grids_is_not_used(card):
    card.overheads["strips"], card.rates["strips"] = 0, 1e12
    tuning.measure_device()
    assert device().strips_from == NEVER


@pytest.mark.parametrize(("rate", "expected"), [(0.95e12, CARD.wide_blocks_from), (0.5e12, 1 << 22)])
def test_wide_blocks_are_given_up_only_where_they_clearly_lose(rate, expected, card):
    card.rates["wide blocks"] = rate
    tuning.measure_device()
    assert device().wide_blocks_from == expected


def test_strips_that_are_fast_but_wrong_are_not_used(card, monkeypatch):
    real = strips.backgrounds
    monkeypatch.setattr(strips, "backgrounds", lambda *given: real(*given) + 1)  # which shows only at a wall
    with pytest.warns(match='"strips" fails its test'):
        assert tuning.measure_device()
    assert (device().strips_from, device().wide_blocks_from) == (NEVER, 1 << 17)


def test_a_long_run_measures_once_and_then_takes_the_fastest(card):
    card.overheads["strips"] = 0
    world = ferment.life(size=512, seed=1)
    card.run_for(CARD.measures_after - 1, world)
    card.run_for(20, world, every=1)  # which no stepper would speed up
    card.run_for(600, world, gap=60)  # as in a notebook
    assert (card.races, card.trials) == (2, 0)
    for _ in range(45):
        before = card.trials
        card.run_for(0.5, world)
        assert card.trials - before <= 1  # so that the window and Ctrl-C are not kept waiting
    assert strips.SHADER in step_life(512)
    made = card.trials
    start_again()
    card.run_for(3 * CARD.measures_after, world)
    assert strips.SHADER in step_life(512)
    assert card.trials == made


def test_very_long_steps_count_by_the_wait_for_them(card):
    world = ferment.life(size=40, seed=1)
    for _ in range(6):
        QUEUE.waited_seconds += 3
        card.run_for(3, world, gap=3)
    assert card.trials


def test_measuring_never_takes_longer_than_the_run_has(card, monkeypatch):
    def slow(*given):
        card.now += 1.5
        return card.generation_seconds(*given)

    monkeypatch.setattr(trials, "generation_seconds", slow)
    world, ran = ferment.life(size=40, seed=1), 0
    while not measurements().are_complete:
        ran += 0.5
        card.run_for(0.5, world)
        assert card.now - ran <= ran < 60
    assert card.now - ran > 2 * CARD.measures_after


def test_a_sweeps_workers_measure_no_stepper(card):
    worker.shaders.cache_clear()
    worker.shaders()
    card.run_for(3 * CARD.measures_after, ferment.life(size=40, seed=1))
    assert not card.trials


@pytest.mark.parametrize("text", ["", "{", "[]", '{"draw_texels": 0}', '{"launch": "cuda"}', '{"strips_from": 1.5}'])
def test_a_damaged_file_is_measured_anew(text, card):
    measurements_path().parent.mkdir()
    measurements_path().write_text(text)
    assert (Shaders().launch, card.races) == ("fragment", 2)
    assert json.loads(measurements_path().read_text())["draw_texels"] == 1 << 20


@pytest.mark.parametrize("name", ["GL_RENDERER", "GL_VERSION"])
def test_another_driver_has_its_own_file(name, card, monkeypatch):
    tuning.measure_device()
    assert load_measurements().are_complete
    monkeypatch.setitem(launch.context().info, name, "another")
    assert load_measurements() == Measurements()


def test_doctor_shows_the_profile_and_measures_it_afresh_only_when_asked(card, monkeypatch):
    monkeypatch.setattr(self_test, "SAMPLES", {})
    assert "strips from 8192x8192 cells" in " ".join(cli("doctor").out.split())
    card.rates["strips"] = 1e11
    assert "strips from 8192x8192 cells" in " ".join(cli("doctor").out.split())
    assert "strips not used" in " ".join(cli("doctor", "--measure").out.split())


def test_a_cache_that_cannot_be_written_stops_nothing(card, monkeypatch):
    monkeypatch.setattr(self_test, "SAMPLES", {})
    measurements_path().parent.write_text("a file where the folder should be")
    result = cli("doctor")
    assert (result.status, "measured, but not kept" in result.out, device().strips_from) == (0, True, 1 << 19)


def test_the_real_trials_run(monkeypatch):
    monkeypatch.setattr(tuning, "SIZES", [40, 160])
    monkeypatch.setattr(trials, "HEAT_SECONDS", 0)
    monkeypatch.setattr(devices, "SOFTWARE", replace(devices.SOFTWARE, draw_texels=1 << 14))
    with watching_draws() as drawn:
        assert tuning.measure_device()
    assert load_measurements().are_complete
    assert {strips.SHADER, "life/steppers/interleave.frag", "life/sparse/move.frag"} <= dict(drawn).keys()


def test_on_the_driver_that_draws_nothing_a_cards_defaults_stand():
    require_mesa()
    script = """
import ferment
from ferment.gl.device import CARD, device
from ferment.gl.measurements import measurements_path
from ferment.models.life.gpu.tuning import measure_device
ferment.life(size=64).step(9)
ferment.load("forest-fire", size=16).run(2100, every=700)
print(measure_device(), device() == CARD, measurements_path().exists())
"""
    result = python("-c", script, GALLIUM_NOOP="true")
    assert (result.stdout.split(), result.stderr) == (["False", "True", "False"], "")
