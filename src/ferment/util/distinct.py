"""Finds the equal rows of an array, so that shared nodes and equal pages are stored once."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def distinct_rows(rows: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.int64]]:
    """Return the distinct rows of an array, and for each given row its index among them."""
    whole_rows = np.ascontiguousarray(rows).view(f"V{rows[0].nbytes}").ravel()  # far quicker to sort than by axis
    _, firsts, numbers = np.unique(whole_rows, return_index=True, return_inverse=True)
    return rows[firsts], numbers
