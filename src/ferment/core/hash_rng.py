"""Random numbers as a hash of seed, step, purpose and place. shaders/lib/hash_rng.glsl is the twin.

Seeds must give the same worlds in every release, so nothing here may change its results.
"""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ferment.geometry.grid import Box, Mask, whole

ONE = 1 << 16  # fractions keep 16 binary places
MAX_SEED = (1 << 64) - 1
KEYED_STEPS = 128  # see StepKeys

Words64 = TypeVar("Words64", int, NDArray[Any])  # one, or an array of uint64


def fixed(fraction: float) -> int:
    """A fraction in 16 binary places, rounded half up."""
    return int(fraction * ONE + 0.5)


def checked_seed(seed: Any) -> int:
    # A drawn seed is kept short, so that people can retype it and spreadsheets do not round it.
    return secrets.randbits(32) if seed is None else whole(seed, "seed", 0, MAX_SEED)


def mix64(value: Words64) -> Words64:
    """One step of SplitMix64."""
    value = (value + 0x9E3779B97F4A7C15) & MAX_SEED
    value = ((value ^ value >> 30) * 0xBF58476D1CE4E5B9) & MAX_SEED
    value = ((value ^ value >> 27) * 0x94D049BB133111EB) & MAX_SEED
    return value ^ value >> 31


def mix32(value: NDArray[Any]) -> NDArray[np.uint32]:
    """The lowbias32 integer hash."""
    value = (value ^ value >> 16) * np.uint32(0x7FEB352D)
    value = (value ^ value >> 15) * np.uint32(0x846CA68B)
    return value ^ value >> 16


@dataclass(frozen=True)
class HashRng:
    """The draws of one step, for every place in a box."""

    seed: int
    step: int
    box: Box

    @cached_property
    def _step_key(self) -> int:
        return mix64(mix64(self.seed) ^ self.step)

    def key(self, purpose: int) -> tuple[int, int]:
        """The two words that a shader needs to make the same draws."""
        key = mix64(self._step_key ^ purpose)
        return key & 0xFFFFFFFF, key >> 32

    def roll(self, purpose: int) -> NDArray[np.uint32]:
        """32 random bits for each place, [y, x]."""
        low, high = self.key(purpose)
        # Mixing before the key goes in keeps one key's field from being a shuffled copy of another's.
        columns = mix32(mix32(np.arange(self.box.x, self.box.right, dtype=np.uint32)) + np.uint32(low))
        rows = mix32(mix32(~np.arange(self.box.y, self.box.bottom, dtype=np.uint32)) + np.uint32(high))
        return mix32(columns[None, :] + rows[:, None])

    def chance(self, purpose: int, probability: float) -> Mask:
        return self.roll(purpose) >> 16 < fixed(probability)


def step_keys(seeds: Sequence[int], steps: range, purposes: Sequence[int]) -> NDArray[np.uint64]:
    """`HashRng.key` as one little-endian number, [seed, step, purpose]."""
    numbers = np.uint64(steps.start) + np.arange(len(steps), dtype=np.uint64)
    of_steps = mix64(mix64(np.array(seeds, np.uint64))[:, None] ^ numbers)
    return mix64(of_steps[..., None] ^ np.array(purposes, np.uint64)).astype("<u8")


class StepKeys:
    """`HashRng.key` for some purposes. Many steps' keys are worked out at once, in the time that one step's take."""

    def __init__(self, seed: int, purposes: Iterable[int]) -> None:
        self._seed = seed
        self._purposes = list(purposes)
        self._first = 0
        self._keys: list[list[bytes]] = []

    def of(self, step: int) -> list[bytes]:
        """Each as the two words of a uniform."""
        if not 0 <= step - self._first < len(self._keys):
            (keys,) = step_keys([self._seed], range(step, step + KEYED_STEPS), self._purposes)
            self._keys = []  # in case Ctrl-C comes between the next two
            self._first = step
            self._keys = keys.view("V8").tolist()
        return self._keys[step - self._first]
