from itertools import product

import numpy as np

from ferment.geometry.edges import Edges
from ferment.geometry.grid import Size
from ferment.geometry.topology import Topology


def test_a_halo_is_numpys_even_where_it_is_wider_than_the_grid():
    for width, height, by in product((1, 2, 5), (1, 3, 4), range(7)):
        values = np.arange(width * height, dtype=np.int8).reshape(height, width)
        torus, plane = (Edges.of(each, Size(width, height)) for each in (Topology.TORUS, Topology.PLANE))
        assert np.array_equal(torus.pad(values, by), np.pad(values, by, "wrap"))
        assert np.array_equal(plane.pad(values, by, -1), np.pad(values, by, constant_values=-1))
