"""Gives shaders the parameters and the random keys of each world.

One world's are plain uniforms. A batch's are in two textures, which shaders/lib/batch.glsl reads.
"""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Any, Protocol

import numpy as np

from ferment.core.hash_rng import StepKeys, step_keys
from ferment.geometry.grid import Size
from ferment.gl.batch.atlas import Atlas
from ferment.gl.shading.batched import OwnUniforms
from ferment.gl.target import Target

KEYED_STEPS = 32  # whose keys are uploaded together

Uniforms = dict[str, Any]


class WorldUniforms(Protocol):
    def parameters(self, worlds: Sequence[Uniforms]) -> Uniforms:
        """Take each world's parameters, and return the uniforms through which a shader gets them."""

    def keys(self, step: int) -> Uniforms:
        """Return the uniforms through which a shader gets the random keys of a step. They can vary in a replay."""

    def release(self) -> None: ...


class PlainUniforms:
    def __init__(self, seed: int, purposes: Mapping[str, int]) -> None:
        """`purposes` are those of the random numbers, by the names of their keys' uniforms."""
        self._names = list(purposes)
        self._keys = StepKeys(seed, purposes.values())

    def parameters(self, worlds: Sequence[Uniforms]) -> Uniforms:
        return worlds[0]

    def keys(self, step: int) -> Uniforms:
        return dict(zip(self._names, self._keys.of(step), strict=True))

    def release(self) -> None:
        """It holds nothing on the GPU."""


class UniformTables:
    def __init__(self, atlas: Atlas, seeds: Sequence[int], purposes: Mapping[str, int], example: Uniforms) -> None:
        """`example` is any world's parameters."""
        self._atlas = atlas
        self._seeds = seeds
        self._purposes = list(purposes.values())
        self._keyed_steps = range(0)
        own = [(name, "batch_key", 2 * number) for number, name in enumerate(purposes)]
        words = 0
        for name, value in example.items():
            own.append((name, "batch_parameter", words))
            words += np.size(value)
        self.own: OwnUniforms = tuple(own)
        with ExitStack() as stack:
            self._parameters = Target(atlas.size_of(Size(words // 4 + 1, 1)))
            stack.callback(self._parameters.release)
            self._keys = Target(atlas.size_of(Size(-(-len(purposes) // 2), KEYED_STEPS)))
            stack.callback(self._keys.release)
            self._cleanup = stack.pop_all()

    def parameters(self, worlds: Sequence[Uniforms]) -> Uniforms:
        words = [np.zeros((len(worlds), 0), np.uint32)]
        for name in worlds[0]:
            values = np.array([world[name] for world in worlds]).reshape(len(worlds), -1)
            words.append(values.astype("f4").view("u4") if values.dtype.kind == "f" else values.astype("u4"))
        self._write(self._parameters, np.hstack(words)[:, None])
        # A kernel's function is drawn outside any step. It uses no key, but some drivers keep the code that reads them.
        return {"batch_parameters": self._parameters.texture, "batch_keys": self._keys.texture, "batch_key_row": 0}

    def keys(self, step: int) -> Uniforms:
        if step not in self._keyed_steps:
            steps, self._keyed_steps = range(step, step + KEYED_STEPS), range(0)  # in case Ctrl-C comes
            self._write(self._keys, step_keys(self._seeds, steps, self._purposes).view("<u4"))
            self._keyed_steps = steps
        return {"batch_key_row": step - self._keyed_steps.start}

    def release(self) -> None:
        self._cleanup.close()

    def _write(self, table: Target, words: Any) -> None:
        """`words` are [world, row, word]."""
        width, height = self._atlas.slot_size(table.size)
        padded = np.pad(words, ((0, 0), (0, 0), (0, 4 * width - words.shape[2])))
        table.write(0, 0, self._atlas.join(padded.reshape(-1, height, width, 4)))
