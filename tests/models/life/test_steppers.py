"""Every stepper in the table, by name: where it is right, where it is chosen, and that a fault in it is named."""

import pytest

import ferment
from ferment.core.engine.base import ACTIVE_REGIONS
from ferment.gl.device import CARD, SOFTWARE
from ferment.gl.shaders import Shaders
from ferment.models.life.gpu.steppers.chooser import STEPPERS
from ferment.study import self_test
from ferment.study.batch.groups import AtlasGroup
from ferment.study.self_test import SAMPLES
from ferment.study.verify import SAMPLE_STEPS, sample_of, stepper_names
from tests.support import cli, spec, use_stepper

NAMES = [stepper.name for stepper in STEPPERS]
LONG_SQUARE = "R9,C0,M1,S20..170,B130..150,NM"
WEIGHTS = "R1,C3,S3-8,B4-6,NW331231232,012"
RULES = ["B3/S23", "/2/3", "Bugs", LONG_SQUARE, WEIGHTS, "WireWorld"]


@pytest.fixture
def used(monkeypatch):
    """Gets the name of the stepper that takes each step."""
    names = []

    def watch(stepper):
        real = stepper.step

        def step(self, grid, request):
            names.append(stepper.name)
            return real(self, grid, request)

        monkeypatch.setattr(stepper, "step", step)

    for stepper in STEPPERS:
        watch(stepper)
    return names


@pytest.mark.parametrize("topology", ["torus", "plane", "open"])
@pytest.mark.parametrize("draw_texels", [SOFTWARE.draw_texels, 40], ids=["one band", "many bands"])
@pytest.mark.parametrize("name", NAMES)
def test_each_equals_the_reference_on_all_that_it_supports(name, topology, draw_texels, used, on_device):
    on_device(draw_texels=draw_texels)
    checked = 0
    for rule in RULES:
        options = {"rule": rule, "size": (53, 39), "topology": topology, "seed": 2, "density": 0.45}
        for choice in ferment.life(**options)._simulation.stepper_choices():
            if choice.name == name:
                gpu, reference = (ferment.life(engine=engine, **options) for engine in ("gpu", "reference"))
                use_stepper(gpu, name, specialised=choice.specialised, sparse=choice.sparse)
                for world in (gpu, reference):
                    world.step(8)
                assert (gpu.bounds, gpu.cells().tolist()) == (reference.bounds, reference.cells().tolist()), rule
                checked += bool(reference.cells().any())
    assert checked, "add a rule to RULES that this stepper supports"
    assert name in used
    assert set(used) == {name} or topology == "plane"  # where it may refuse regions that lie against the walls


@pytest.mark.parametrize(
    ("profile", "rule", "side", "steps", "expected"),
    [
        (SOFTWARE, "B3/S23", 2048, 8, "wide blocks"),
        (SOFTWARE, "B3/S23", 2048, 4, "temporal blocks"),
        (SOFTWARE, "B3/S23", 2000, 8, "temporal blocks"),
        (CARD, "B3/S23", 2048, 8, "temporal blocks"),
        (CARD, "B3/S23", 5793, 8, "wide blocks"),
        (SOFTWARE, "/2/3", 2048, 8, "temporal blocks"),
        (SOFTWARE, "Bugs", 99, 1, "column sums"),
        (SOFTWARE, LONG_SQUARE, 99, 1, "running sums"),
    ],
)
def test_the_choice_follows_the_device(profile, rule, side, steps, expected, used, on_device):
    on_device(wide_blocks_from=profile.wide_blocks_from)
    with ferment.life(rule, size=side, seed=1) as world:
        use_stepper(world, specialised=True)
        world.step(steps)
    assert set(used) == {expected}


def drop_draws(monkeypatch, shader):
    """A driver that does nothing when it is told to draw one shader."""
    for method in ("_draw", "dispatch"):
        real = getattr(Shaders, method)
        monkeypatch.setattr(
            Shaders,
            method,
            lambda self, name, *rest, real=real, **more: name == shader or real(self, name, *rest, **more),
        )


@pytest.mark.parametrize(
    ("shader", "rule", "named"),
    [
        ("life/step.frag", "B3/S23", "temporal blocks (generic)"),
        ("life/steppers/deinterleave.frag", "B3/S23", "wide blocks (specialised)"),
        ("life/steppers/from_strips.comp", "B3/S23", "strips (specialised)"),
        ("life/sparse/move.frag", "B3/S23", "temporal blocks (generic) in active regions"),
        ("life/batch/step.frag", "B3/S23", "batch atlas"),
        ("life/steppers/larger.frag", LONG_SQUARE, "column sums (generic)"),
        ("life/steppers/square.frag", LONG_SQUARE, "running sums (generic)"),
        ("life/steppers/weighted.frag", WEIGHTS, "weighted sums (generic)"),
        ("life/steppers/table.frag", "WireWorld", "rule table (generic)"),
    ],
)
def test_verify_names_the_one_that_differs(shader, rule, named, monkeypatch):
    world = ferment.life(rule, size=(53, 39), seed=2, density=0.45)
    assert named.partition(" (")[0] in stepper_names(world._simulation)
    drop_draws(monkeypatch, shader)
    assert ferment.verify(world, 8).stepper == named
    result = cli("verify", "--rule", rule, "--size", "53x39", "--steps", 8)
    assert (result.status, f'stepper "{named}"' in result.out) == (1, True)


def test_verify_follows_an_event_to_the_steppers_of_another_rule(tmp_path, monkeypatch):
    scenario = tmp_path / "change.yaml"
    scenario.write_text(f"size: 53x39\nseed: 2\nevents:\n- {{step: 3, set: {{rule: '{LONG_SQUARE}'}}}}")
    world = ferment.load(scenario)
    assert ferment.verify(world, 5) is None
    drop_draws(monkeypatch, "life/steppers/square.frag")
    assert ferment.verify(world, 5).stepper == "running sums (generic)"


def test_doctor_checks_them_all_and_names_a_faulty_one(monkeypatch, on_device):
    on_device()  # which is then not measured
    healthy = cli("doctor")
    assert healthy.status == 0
    passed = " ".join(healthy.out.partition("self-test")[2].split())
    assert [name for name in (*NAMES, ACTIVE_REGIONS, AtlasGroup.name, "masked passes") if name not in passed] == []
    drop_draws(monkeypatch, "life/steppers/interleave.frag")
    monkeypatch.setattr(self_test, "SAMPLES", {"life": SAMPLES["life"]})
    faulty = cli("doctor")
    assert faulty.status == 1
    assert 'FAILED at generation 8, phase "whole steps", stepper "wide blocks' in " ".join(faulty.out.split())


@pytest.mark.parametrize("name", SAMPLES)
def test_doctors_samples_are_still_changing_at_their_end(name):
    source, options = SAMPLES[name]
    whole = spec(source, **options)
    with ferment.World(sample_of(whole.model, whole.setup).on("reference").build(Shaders())) as world:
        world.step(SAMPLE_STEPS - 1)
        box, before = world.bounds, world.cells()
        world.step()
        assert (world.cells(box) != before).sum() > 9
