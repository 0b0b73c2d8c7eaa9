from contextlib import closing

import numpy as np
import pytest

import ferment
from ferment.geometry.grid import Size
from ferment.models import MODELS
from ferment.models.revolution.terms import Kind
from ferment.view.palette import PALETTES, THEMES, Look
from ferment.view.picture import Canvas
from tests.models.revolution.stage import Stage, kinds

SCENE = "RRR.W.RW.N RRR...R... RRR....... .......... .......... .......... WW........ WW........"
PLACES = {"strong": (0, 0), "dim": (4, 0), "weak": (6, 0), "neutral": (9, 0), "bright": (0, 7), "empty": (5, 5)}


def colours(stage, **look):
    """Of the middle of each cell of the scene, [y, x]."""
    with closing(Canvas(stage.world._simulation.shaders, Size(69, 63))) as canvas:
        return np.asarray(canvas.picture(stage.simulation, Look(glow=False, **look)))[1::3, 1::3][7:, 8:].astype(int)


def test_each_kind_has_its_ink(engine):
    picture = colours(Stage(engine, SCENE))
    for ink, (x, y) in PLACES.items():
        assert picture[y, x] / 255 == pytest.approx(Look().inks(MODELS["revolution"])[ink], abs=0.005)


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize("palette", PALETTES)
def test_the_kinds_differ_in_brightness(theme, palette):
    inks = Look(theme, palette).inks(MODELS["revolution"])
    brightness = sorted(np.dot(np.power(inks[ink], 2.2), [0.2126, 0.7152, 0.0722]) + 0.05 for ink in PLACES)
    assert min(np.divide(brightness[1:], brightness[:-1])) > 1.4


@pytest.mark.parametrize(("field", "kinds"), [("fear", (0,)), ("allies", (0, 2)), ("energy", (1,)), ("idle", (2,))])
def test_a_shown_field_has_the_colours_of_its_scale(engine, field, kinds):
    world = ferment.revolution(size=(37, 25), seed=2, cluster_density=0.004, white_density=0.15, engine=engine)
    world.step(12)
    look = Look(glow=False, field=field)
    scale = look.view_of(world._simulation).scale
    has_it = np.isin(world.cells(), kinds)
    values = world.field(field)[has_it]
    expected = scale.colours(look.inks_of(world._simulation))[
        np.rint(255 * np.clip(values / scale.most, 0, 1)).astype(int)
    ]
    picture = np.asarray(world.image((111, 75), f"no-glow {field}"))[1::3, 1::3]
    assert len(set(values)) > 2
    assert np.allclose(picture[has_it], 255 * expected, atol=4)


def test_a_phase_highlights_its_changes_and_an_elimination_flashes():
    pictures = []
    for engine in ("gpu", "reference"):
        stage = Stage(engine, SCENE, counter_chance=1).run("counter_attack", "metrics")
        stage.simulation.advance_phase()
        assert colours(stage)[0, 7] / 255 == pytest.approx(Look().inks(MODELS["revolution"])["flash"], abs=0.11)
        pictures.append(colours(Stage(engine, SCENE, counter_chance=1).run("counter_attack")))
    assert np.array_equal(*pictures)
    assert pictures[0][0, 7, 0] > 130 > pictures[0][0, 0, 0]


def test_a_phase_draws_a_move_as_a_move_and_not_as_an_elimination(engine):
    def left_behind(stage):
        [(y, x)] = np.argwhere((before == Kind.WHITE) & (stage.after["kind"] == Kind.EMPTY))
        return colours(stage)[y, x] / 255

    def highlighted(ink):
        return pytest.approx(0.55 * np.array(inks[ink]) + 0.45 * np.array(inks["empty"]), abs=0.01)

    inks = Look().inks(MODELS["revolution"])
    scene = "RRW. .... .... ...."
    before = kinds(scene)
    assert left_behind(Stage(engine, scene, counter_chance=1).run("counter_attack")) == highlighted("flash")
    scene = "R..W .... .... ...."
    before = kinds(scene)
    assert left_behind(Stage(engine, scene).run("white_movement")) == highlighted("trail")
