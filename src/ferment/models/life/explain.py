"""A cell's fate, in words, from the reference's own rule."""

import numpy as np

from ferment.core.edges import Edges
from ferment.core.errors import counted
from ferment.core.grid import Box, Topology
from ferment.core.patch import Patch
from ferment.models.life import hensel, reference


def explain_cell(patch: Patch) -> str:
    rule = patch.parameters.parsed_rule
    around = patch.fields["state"]
    edges = Edges.of(Topology.PLANE, Box.of(around).size)
    state = patch.inner(around).item()
    if state > 1:
        return f"Dying, in state {state}: empty in {rule.states - state} more"

    seen = patch.inner(reference.neighbourhoods(np.equal(around, 1), rule, edges, 0)).item()
    company = counted(seen.bit_count() if rule.isotropic else seen, "live neighbour")
    if rule.isotropic:
        letter = next(letter for letter, masks in hensel.LETTERS[seen.bit_count()].items() if seen in masks)
        company += f" ({seen.bit_count()}{letter})"

    lives = patch.inner(reference.step(around, rule, edges, 0)).item() == 1
    if state == 0:
        return f"Dead, with {company}: {'will be born' if lives else 'stays dead'}"
    if rule.centre:
        company += ", itself included"
    return f"Alive, with {company}: {'survives' if lives else 'will die'}"
