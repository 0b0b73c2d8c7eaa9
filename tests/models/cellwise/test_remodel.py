"""What a running world keeps when its model's text changes."""

import numpy as np
import pytest

import ferment
from ferment.core.simulation.remodel import Remodel
from ferment.models.cellwise.files import read_model
from tests.models.cellwise.samples import write

FIELDS = "fields: {kind: {states: [a, b, c]}, heat: {type: float}}"


def remodelled(folder, old, new, **options):
    world = ferment.load(write(folder, old), size=(3, 1), **options)
    world.paint(0, 0, [[0, 1, 2]])
    world.paint(0, 0, [[0.5, 1.5, 2.5]], field="heat")
    world.step(4)
    edit = Remodel(read_model(write(folder, new)))
    losses = edit.losses(world._simulation)
    world._simulation.apply(edit)
    assert world.generation == 4
    return world, "; ".join(losses)


@pytest.mark.parametrize(
    ("fields", "kept", "losses"),
    [
        ("heat: {type: float}, kind: {states: [c, a, b, d]}", [[0.5, 1.5, 2.5], [1, 2, 0]], ""),
        ("kind: {states: [a, renamed, c]}", [[0, 1, 2]], "heat is gone"),
        (
            "kind: {states: [a, c], default: c}, heat: {type: int, default: 4}, age: {type: int}",
            [[0, 1, 1], [4, 4, 4], [0, 0, 0]],
            "cells whose kind was b are reset to c; heat has another type, and is reset to 4; "
            "age is new, and starts as 0",
        ),
    ],
)
def test_fields_that_still_fit_are_kept(tmp_path, fields, kept, losses):
    world, said = remodelled(tmp_path, FIELDS, f"fields: {{{fields}}}")
    assert (np.vstack([world.field(name) for name in world.fields]).tolist(), said) == (kept, losses)


def test_a_slider_stays_unless_the_file_moves_it(tmp_path):
    old = f"{FIELDS}\nparameters: {{p: 1, q: 1, r: 1, gone: 1}}"
    new = f"{FIELDS}\nparameters: {{p: 1, q: 2, r: {{default: 1, range: [0, 3]}}, s: 4}}"
    world, said = remodelled(tmp_path, old, new, p=9, q=9, r=9)
    assert (dict(world.parameters), said) == ({"p": 9, "q": 2, "r": 1, "s": 4}, "q is now 2.0; r is now 1.0")
