"""A sweep's runs give the same results together as alone, and go to as many workers as there are cards."""

import os

import pytest

import ferment
from ferment.gl import cards
from ferment.gl.device import CARD, SOFTWARE
from ferment.study.batch.engine_group import EngineGroup
from ferment.study.sweep import cluster, worker
from ferment.study.sweep.batched.sizes import batches
from ferment.study.sweep.worker import Job, perform, perform_all
from tests.models.cellwise.samples import write
from tests.study.sweeps import plan_of, sweep_file
from tests.support import whole_state

CROWD = """\
source: revolution
size: 22x20
steps: 45
replicates: 4
series: 7
set: {white_density: 0.3, cluster_density: 0.01, dominance: 0.3}
points:
  - {}
  - {fear_factor: 0, sight: 2}
  - events: [{step: 3, set: {spawn_chance: 0}}, {step: 9, fill: [{at: [2, 2], size: 9x9, value: RED}]}]
"""
FLOOD = "fields: {kind: {states: [dry, wet]}}\ntopology: plane\nsize: 9x5"
SPREAD = """\
void start(inout Cell me) { me.kind = int(random(0) < 0.04); }
void update(inout Cell me) { if (count(kind, WET) > 0) me.kind = WET; }"""


def together_and_alone(folder, text, monkeypatch):
    """Return the results, which must be equal both ways, and how many were run alone in spite of their batch."""
    plan = plan_of(folder, f"seed: 1\n{text}")
    job = Job.of(plan, "gpu", lambda world: {"state": repr(whole_state(world))})
    runs = list(plan.runs())
    expected = [perform(job, run, lambda: False) for run in runs]
    alone = []
    monkeypatch.setattr(worker, "_run_alone", lambda *given, real=worker._run_alone: alone.append(1) or real(*given))
    assert perform_all(job, runs, lambda: False) == expected
    assert not any(result.error for result in expected)
    return expected, len(alone)


def test_revolution_ends_at_each_outcome_and_drops_the_worlds_that_have(tmp_path, monkeypatch):
    kept = []
    keep = EngineGroup.keep
    monkeypatch.setattr(EngineGroup, "keep", lambda group, worlds: (kept.append(len(worlds)), keep(group, worlds)))
    results, alone = together_and_alone(tmp_path, CROWD, monkeypatch)
    assert alone == 0
    assert len({result.steps for result in results}) > 3 and max(result.steps for result in results) == 45
    assert kept == sorted(kept, reverse=True) != []


@pytest.mark.parametrize("until", ["kind_dry < 9", "settled"])
def test_a_model_file_stops_where_it_would_alone(until, tmp_path, monkeypatch):
    write(tmp_path, FLOOD, SPREAD)
    text = f"source: mine.glsl\nsteps: 7\nreplicates: 8\nseries: 2\nuntil: {until}\n"
    text += "points: [{}, {events: [{step: 3, fill: [{at: [0, 0], size: 2x2}]}]}]"
    results, alone = together_and_alone(tmp_path, text, monkeypatch)
    assert alone == 0
    assert len({(result.steps, result.lifespan) for result in results}) > 3


@pytest.mark.parametrize(
    ("until", "topology", "alone"),
    [("population < 15", "open", 0), ("density <= 0.15", "torus", 0), ("density < 0.2", "open", 6)],
)
def test_life_stops_at_a_condition(until, topology, alone, tmp_path, monkeypatch):
    text = f"source: life\nsize: 11x9\ntopology: {topology}\nsteps: 30\nreplicates: 6\nseries: 4\nuntil: {until}"
    results, found = together_and_alone(tmp_path, text, monkeypatch)
    assert (found, len({result.steps for result in results}) > 1) == (alone, True)


def test_a_run_with_invalid_cells_is_made_again_alone_for_its_warning(tmp_path, monkeypatch):
    header = "size: 5x3\nfields: {heat: {type: float}}\nparameters: {at_step: {type: int, default: 0, range: [0, 99]}}"
    write(tmp_path, header, "void update(inout Cell me) { me.heat = 1.0 / float(generation != at_step); }")
    text = "source: mine.glsl\nsteps: 5\nvary: {at_step: [0, 2, 5, 9]}"
    results, alone = together_and_alone(tmp_path, text, monkeypatch)
    assert ([bool(result.fault) for result in results], alone) == ([False, True, True, False], 2)


@pytest.mark.parametrize(
    ("text", "device", "sizes"),
    [
        ("source: life\nsize: 64\nsteps: 256", SOFTWARE, [256, 44]),
        ("source: life\nsize: 64\nsteps: 256", CARD, [300]),
        ("source: life\nsize: 64\nsteps: 256\nengine: reference", SOFTWARE, [1] * 300),
        ("source: life\nsize: 256\nsteps: 2600", SOFTWARE, [100] * 3),
        ("source: life\nsize: 8\nsteps: 1000\nseries: 1", SOFTWARE, [100] * 3),
        ("source: life\nsteps: 1", SOFTWARE, [1] * 300),
        ("source: life\nsize: 64\nsteps: 1\nset: {rule: Bugs}", SOFTWARE, [1] * 300),
        ("source: life\nsize: 64\nsteps: 1\nuntil: width > 64", SOFTWARE, [1] * 300),
        ("source: forest-fire\nsize: 64\nsteps: 1", SOFTWARE, [64] * 4 + [44]),
        ("source: revolution\nsteps: 1", CARD, [256, 44]),
        ("source: revolution\nsteps: 1\nvary: {size: [32, 256]}", SOFTWARE, [1] * 255 + [256] + [1] * 45 + [44]),
        ("source: revolution\nsize: 256\nsteps: 1", SOFTWARE, [1] * 300),
    ],
)
def test_a_batch_of_runs_is_as_large_as_pays(text, device, sizes, tmp_path):
    plan = plan_of(tmp_path, f"{text}\nreplicates: 300\n")
    assert list(map(len, batches(plan, plan.runs(), plan.file.engine, lambda: 1000, lambda: device))) == sizes


class Opened:
    def __init__(self, renderer):
        self.info = {"GL_RENDERER": renderer}


@pytest.mark.parametrize(
    ("renderers", "indices"),
    [(["llvmpipe"], []), (["A", "llvmpipe", "A"], ["0", "2"]), (["llvmpipe", "B", "A", "B"], ["1", "3"])],
)
def test_the_cards_are_those_like_the_first(renderers, indices, monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.delenv(cards.DEVICE_VARIABLE, raising=False)
    monkeypatch.setattr(cards, "egl_devices", lambda _: enumerate(map(Opened, renderers)))
    assert [card[cards.DEVICE_VARIABLE] for card in cards._cards_here()] == indices
    monkeypatch.setenv(cards.DEVICE_VARIABLE, "1")
    monkeypatch.setattr(cards, "renderer_name", lambda: "A")
    assert cards._cards_here() == [{}]


def test_there_is_a_worker_for_each_card_unless_the_user_says(monkeypatch):
    monkeypatch.setattr(cluster, "CPU_COUNT", 64)
    monkeypatch.setattr(cluster, "list_cards", lambda: ["a", "b"])
    assert cluster.local_workers(None, "gpu") == ["a", "b"]
    assert cluster.local_workers(3, "gpu") == ["a", "b", "a"]
    assert cluster.local_workers(None, "reference") == [{}] * 8
    monkeypatch.setattr(cluster, "list_cards", list)
    assert cluster.local_workers(None, "gpu") == [{}] * 8


@pytest.mark.slow
def test_each_local_worker_gets_its_own_card(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "list_cards", lambda: [{"CARD": "first"}, {"CARD": "second"}])
    path = sweep_file(tmp_path, "source: forest-fire\nsize: 4\nsteps: 1\nreplicates: 4")
    runs = ferment.sweep(path, tmp_path / "out", lambda world: {"card": os.environ["CARD"]})
    assert sorted(runs["card"]) == ["first", "first", "second", "second"]
