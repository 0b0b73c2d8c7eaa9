"""A batch's series, fields and pictures are those of its worlds on their own."""

import io

import numpy as np
import pytest
from PIL import Image

import ferment

CASES = [
    ("life", "state", {"size": (33, 21), "rule": ["Life", "/2/3", "R2,C0,S5-8,B6-7,NM"]}),
    ("r-pentomino", "state", {"rule": ["Life", "HighLife", "B2/S"]}),
    ("revolution", "fear", {"size": (33, 21), "fear_radius": [1, 2, 3], "white_density": 0.2}),
    ("gray-scott", None, {"size": (33, 21), "feed": [0.02, 0.03, 0.04]}),
]


def alone(source, options, index):
    own = {name: value[index] if isinstance(value, list) else value for name, value in options.items()}
    return ferment.load(source, seed=index, **own)


@pytest.mark.parametrize(("source", "field", "options"), CASES, ids=[case[0] for case in CASES])
def test_series_and_fields(source, field, options):
    worlds = ferment.batch(source, seed=range(3), **options)
    field = field or worlds.fields[-1]
    series = worlds.run(7, every=3)
    assert series["generation"].tolist() == [[0, 3, 6, 7]] * 3
    for index in range(3):
        world = alone(source, options, index)
        assert {name: rows[index].tolist() for name, rows in series.items()} == {
            name: column.tolist() for name, column in world.run(7, every=3).items()
        }
        for region in (worlds.bounds, (-2, 1, 9, 4)):
            assert np.array_equal(worlds.field(field, region)[index], world.field(field, region))


def test_a_contact_sheet_has_each_world_in_its_place():
    cells = np.zeros((6, 4, 4), np.uint8)
    cells[[0, 4, 5]] = 1
    sheet = ferment.batch(cells=cells).image((120, 80), look="no-glow")
    assert sheet.size == (120, 80)
    lit = [sheet.getpixel((x, y))[1] > 128 for y in (15, 55) for x in (15, 55, 95)]
    assert lit == [True, False, False, False, True, True]


def test_a_sheet_of_one_world_is_that_worlds_picture():
    options = {"look": "light no-contrast", "region": (30, 15, 8, 8), "field": "fear"}
    worlds = ferment.batch("revolution", size=(33, 21), seed=[1], cluster_density=0.01)
    assert worlds.image(48, **options).tobytes() == worlds.world(0).image(48, **options).tobytes()


def test_a_notebook_is_told_when_it_sees_only_the_first_worlds():
    few, many = (ferment.batch(size=8, seed=range(count)) for count in (3, 50))
    assert set(few._repr_mimebundle_()) == {"image/png"}
    assert Image.open(io.BytesIO(few._repr_mimebundle_()["image/png"])).size == (768, 256)
    assert "The first 48 of 50 worlds." in many._repr_mimebundle_()["text/html"]
    few.close()
    assert few._repr_mimebundle_() == {}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda worlds: worlds.image(10), "no room for 50 worlds"),
        (lambda worlds: worlds.field("stat"), 'Did you mean "state"'),
        (lambda worlds: worlds.run(5, every=0), "every must be"),
        (lambda worlds: worlds.run(10**12), "Raise every"),
    ],
)
def test_what_cannot_be_done_is_refused_before_any_step(call, message):
    worlds = ferment.batch(size=8, seed=range(50))
    with pytest.raises(ferment.FermentError, match=message):
        call(worlds)
    assert not worlds.stats()["generation"].any()
