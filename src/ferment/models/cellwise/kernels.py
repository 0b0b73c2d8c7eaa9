"""A kernel's weights, as both engines use them."""

import numpy as np

from ferment.core.model.fields import Array
from ferment.models.cellwise.header.header import Header

CANCELLING = 1e-6  # the share of their sizes below which weights add up to 0, but for rounding


def checked_weights(header: Header, name: str, square: Array) -> Array:
    """Return the weights to sum with, given what the kernel's function gave for each offset [dy, dx]."""
    entry = header.declared[name]
    if not np.isfinite(square).all():
        dy, dx = np.argwhere(~np.isfinite(square))[0] - len(square) // 2
        raise entry.error(f"the kernel {name} is not finite at the offset ({dx}, {dy}). Does it divide by 0 there?")
    weights = square.astype(np.float64)
    if not header.kernels[name].normalise:
        return weights
    if abs(weights.sum()) <= CANCELLING * abs(weights).sum():
        way_out = 'Give it "normalise: false"' if weights.any() else "Change its radius or its parameters"
        raise entry.error(f"the weights of {name} add up to 0, so convolve cannot divide by that. {way_out}.")
    return weights / weights.sum()
