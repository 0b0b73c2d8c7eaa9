"""`World.image` of a region, and of a field."""

import numpy as np
import pytest

import ferment


@pytest.mark.parametrize("region", [(3, 2, 7, 4), (29, 19, 7, 4), (-33 * 10**9 - 2, -1, 7, 4)])
def test_a_region_fills_the_picture_with_its_own_cells_across_the_seams(region, engine):
    world = ferment.life(size=(33, 21), seed=1, engine=engine)
    pixels = np.asarray(world.image((70, 40), "no-glow", region=region))
    assert np.array_equal(pixels[5::10, 5::10, 1] > 128, world.cells(region))


def test_nothing_beyond_the_region_is_shown():
    world = ferment.life(cells=np.ones((21, 33), np.uint8))
    lit = np.asarray(world.image((40, 40), "no-glow", region=(5, 5, 20, 10)))[..., 1] > 128
    assert lit[10:30].all() and not lit[:10].any() and not lit[30:].any()


def test_a_field_is_shown_as_a_look_shows_it():
    world = ferment.revolution(size=(33, 21), seed=1, cluster_density=0.01)
    own, by_name, by_look, first = (
        world.image(66, **options).tobytes() for options in ({}, {"field": "fear"}, {"look": "fear"}, {"field": "kind"})
    )
    assert own == first != by_name == by_look


@pytest.mark.parametrize(
    ("options", "message"),
    [({"region": (30, 0, 9, 9)}, "plane"), ({"region": (1, 1, 0, 3)}, "empty"), ({"field": "stat"}, '"state"')],
)
def test_what_cannot_be_shown_is_refused(options, message):
    with pytest.raises(ferment.FermentError, match=message):
        ferment.life(size=(33, 21), topology="plane").image(**options)
