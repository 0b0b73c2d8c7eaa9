import numpy as np
import pytest

from ferment.core.hash_rng import HashRng, fixed, mix64
from ferment.geometry.grid import Box

BOX = Box(0, 0, 512, 512)


def test_mix64_gives_splitmix64s_published_first_output():
    assert mix64(0) == 0xE220A8397B1DCDAF


def test_zero_and_one_are_exact():
    assert (fixed(0), fixed(1), fixed(0.37)) == (0, 65536, 24248)
    assert not HashRng(1, 0, BOX).chance(0, 0).any()
    assert HashRng(1, 0, BOX).chance(0, 1).all()


def test_a_place_draws_the_same_whatever_box_it_is_in():
    part = Box(17, 300, 40, 9)
    assert np.array_equal(HashRng(5, 2, part).roll(3), HashRng(5, 2, BOX).roll(3)[part.slices])


@pytest.mark.parametrize(("seed", "step", "purpose"), [(2, 0, 0), (1 + 2**32, 0, 0), (1, 1, 0), (1, 0, 1)])
def test_other_keys_give_unrelated_fields_and_not_shuffled_copies(seed, step, purpose):
    first, second = HashRng(1, 0, BOX).roll(0), HashRng(seed, step, BOX).roll(purpose)
    assert abs(np.corrcoef(first.ravel(), second.ravel())[0, 1]) < 0.01
    assert np.intersect1d(first, second).size < 50  # chance gives 16


def test_all_2x2_blocks_are_equally_likely():
    bits = HashRng(7, 0, BOX).chance(0, 0.5).astype(int)
    blocks = bits[::2, ::2] + 2 * bits[::2, 1::2] + 4 * bits[1::2, ::2] + 8 * bits[1::2, 1::2]
    counts = np.bincount(blocks.ravel())
    assert ((counts - 4096) ** 2 / 4096).sum() < 38  # chi-squared, 15 degrees of freedom, p = 0.001
