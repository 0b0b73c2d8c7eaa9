"""Strokes: those of a model's own brushes, and those that blend a value into a field."""

import numpy as np
import pytest

import ferment
from tests.models.cellwise.samples import IDLE, write
from tests.support import cli, whole_state

HEADER = (
    "size: 41x29\nfields: {h: {type: float}, flow: {type: vec2}, age: {type: int}, ground: {states: [water, wall]}}"
)
BRUSH = "void source(inout Cell me, Stroke stroke) { me.h += stroke.weight; me.flow = stroke.motion; me.age++; }"


@pytest.fixture
def path(tmp_path):
    return write(tmp_path, f"{HEADER}\nbrushes: [source]", f"{IDLE}\n{BRUSH}")


def weights(start, end, radius, *, wraps):
    """By the distance to many points along the stroke, and along its repeats."""
    points = np.linspace(start, end, 801)
    offsets = np.dstack(np.meshgrid(np.arange(41), np.arange(29)))[:, :, None] - points
    offsets = offsets - np.rint(offsets / (41, 29)) * (41, 29) if wraps else offsets
    along = np.minimum(np.linalg.norm(offsets, axis=3).min(axis=2) / radius, 1)
    return 1 - along * along * (3 - 2 * along)


@pytest.mark.parametrize("topology", ["torus", "plane"])
@pytest.mark.parametrize(
    ("start", "end", "radius"),
    [
        ((10, 9), (10, 9), 5),
        ((36.5, 3), (45, -4.25), 4),
        ((2, 2), (41, 30), 6),
        ((20, 10), (21, 10), 30),
        ((90, 9), (92, 9), 3),
    ],
)
def test_a_stroke_has_its_weights_once_in_each_cell(path, topology, start, end, radius):
    own, blended = (ferment.load(path, topology=topology) for _ in range(2))
    own.stroke("source", start, end, radius=radius)
    blended.stroke("h", start, end, radius=radius, value=1)
    assert np.allclose(own.cells(), weights(start, end, radius, wraps=topology == "torus"), atol=1e-3)
    assert np.allclose(own.cells(), blended.cells(), atol=1e-5)
    assert np.array_equal(own.field("age"), own.cells() > 0)
    assert (own.field("flow")[own.cells() > 0] == np.subtract(end, start)).all()


def test_a_fields_brush_changes_no_other_field(path):
    world = ferment.load(path)
    world.stroke("ground", (20, 0), (20, 28), radius=1, value=1)
    world.stroke("age", (20, 14), (20, 14), radius=4, value=100)
    world.stroke("flow", (20, 14), (20, 14), radius=4, value=(2, -4))
    world.stroke("h", (10, 14), (30, 14), value=1)
    assert world.stats()["ground_wall"] == 29
    assert world.field("age")[14, 20:25].tolist() == [100, 84, 50, 16, 0]
    assert world.field("flow")[14, 22].tolist() == [1, -2]


def test_an_event_makes_the_same_strokes_through_a_snapshot(path, tmp_path):
    (tmp_path / "story.yaml").write_text(
        "model: mine.glsl\nseed: 1\nevents:\n- step: 2\n"
        "  fill: {at: [1, 2], size: 3x2, field: flow, value: [1, 2]}\n  stroke:\n"
        "  - {brush: source, from: [10, 9], to: [14.5, 9], radius: 3}\n  - {brush: ground, from: [3, 3], value: wall}"
    )
    ferment.load(tmp_path / "story.yaml").save(tmp_path / "start.ferment")
    told, by_hand = ferment.load(tmp_path / "start.ferment"), ferment.load(path, seed=1)
    for world in (told, by_hand):
        world.step(2)
    by_hand.paint(1, 2, np.full((2, 3, 2), (1, 2)), field="flow")
    by_hand.stroke("source", (10, 9), (14.5, 9), radius=3)
    by_hand.stroke("ground", (3, 3), (3, 3), value=1)
    assert whole_state(told) == whole_state(by_hand)
    assert by_hand.stats()["ground_wall"] > 100

    run = "run", tmp_path / "story.yaml", "--checkpoint", tmp_path / "run.ferment", "--steps"
    assert cli(*run, 1).status == 0
    (tmp_path / "story.yaml").write_text((tmp_path / "story.yaml").read_text().replace("14.5", "15"))
    assert "with other events" in cli(*run, 3).err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("sauce", (0, 0), (1, 1)), 'no brush or field "sauce". Did you mean "source"'),
        (("h", (0, 0), (1, 1)), "needs a value"),
        (("source", (0, 0), (1, 1), 3, 1), "takes no value"),
        (("flow", (0, 0), (1, 1), 3, (1, 2, 3)), "It holds 2 of them"),
        (("ground", (0, 0), (1, 1), 3, 2), "takes the states 0 to 1"),
        (("source", (0, np.nan), (1, 1)), r"ends are \(x, y\)"),
        (("source", 3, (1, 1)), r"ends are \(x, y\)"),
        (("source", (0, 0), (1, 1), 0), "radius must be a number from 0.5"),
        (("source", (0, 0), (42, 0)), "once at most"),
    ],
)
def test_a_bad_stroke_is_refused(path, arguments, message):
    with pytest.raises(ferment.FermentError, match=message):
        ferment.load(path).stroke(*arguments)
