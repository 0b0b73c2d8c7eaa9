"""A cell's fate, in words, from the reference's own rule."""

import numpy as np

from ferment.core.model.appearance import as_words
from ferment.core.model.patch import Patch
from ferment.geometry.edges import Edges
from ferment.geometry.grid import Box
from ferment.geometry.topology import Topology
from ferment.models.life.reference import bounded
from ferment.models.life.rules import marks
from ferment.models.life.rules.rule import HISTORY_STATES, LETTERS, SUPER_STATES
from ferment.models.life.rules.tables.table import Table
from ferment.util.errors import counted


def explain_marked_cell(patch: Patch) -> str:
    around = patch.fields["history"]
    state = patch.inner(around).item()
    if state == marks.WALL:
        return "A wall: never alive, and kills its live neighbours"
    walls = np.equal(around, marks.WALL).view(np.uint8)
    edges = Edges.of(Topology.PLANE, Box.of(around).size)
    if state % 2 and patch.inner(bounded.neighbourhoods(walls, patch.parameters.parsed_rule, edges, 0)).item():
        return "Alive, beside a wall: will die"
    return explain_cell(patch) + (f" ({marks.NAMES[state]})" if state > 1 else "")


def explain_super_cell(patch: Patch) -> str:
    around = patch.fields["history"]
    state = patch.inner(around).item()
    rule = marks.marked(patch.parameters.parsed_rule, SUPER_STATES)
    coming = patch.inner(bounded.step(around, rule, Edges.of(Topology.PLANE, Box.of(around).size), 0)).item()
    if max(state, coming) < HISTORY_STATES:
        return explain_marked_cell(patch)
    fate = "stays as it is" if coming == state else f"becomes state {coming} ({marks.NAMES[coming]})"
    return f"{'Alive' if state % 2 else 'Dead'}, in state {state} ({marks.NAMES[state]}): {fate}"


def explain_cell(patch: Patch) -> str:
    rule = patch.parameters.parsed_rule
    around = patch.fields["state"]
    edges = Edges.of(Topology.PLANE, Box.of(around).size)
    state = patch.inner(around).item()
    if isinstance(rule, Table):
        coming = patch.inner(bounded.step(around, rule, edges, 0)).item()
        fate = "stays as it is" if coming == state else f"becomes {rule.names[coming]}"
        return f"{as_words(rule.names[state])}: {fate}"
    if state > 1:
        return f"Dying, in state {state}: empty in {rule.states - state} more"

    seen = patch.inner(bounded.neighbourhoods(around, rule, edges, 0)).item()
    if rule.arranged:
        company = counted(seen.bit_count(), "live neighbour")
        known = LETTERS[rule.neighbourhood][seen.bit_count()] if rule.neighbourhood in LETTERS else {}
        company += next((f" ({seen.bit_count()}{letter})" for letter, masks in known.items() if seen in masks), "")
    else:
        company = f"a weight of {seen:,} around it" if rule.fixes_centre else counted(seen, "live neighbour")

    lives = patch.inner(bounded.step(around, rule, edges, 0)).item() == 1
    if state == 0:
        return f"Dead, with {company}: {'will be born' if lives else 'stays dead'}"
    if rule.centre:
        company += ", itself included"
    return f"Alive, with {company}: {'survives' if lives else 'will die'}"
