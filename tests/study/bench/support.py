from dataclasses import replace

import pytest


def slow_but_for(keys, *quick):
    """One row of each kind is in the default suite, and the others are slow tests."""
    assert set(quick) <= set(keys)
    return [key if key in quick else pytest.param(key, marks=pytest.mark.slow) for key in keys]


def small(case, size=(131, 130)):
    """The case with so few steps that the edges do not reach all cells."""
    options = case.options | {"size": size} if "size" in case.options else case.options
    steps = 61 if case.topology == "open" else min(case.steps, 9, max(1, 15 // case.reach))
    return replace(case, options=options, steps=steps, start=min(case.start, 3))


def table_line(text, first_cell, table=0):
    """One row of a Markdown table, by the titles of its columns. Of two with one title the last is kept."""
    found = []
    for block in text.split("\n\n"):
        lines = [[cell.strip() for cell in line.split("|")[1:-1]] for line in block.splitlines() if line[0] == "|"]
        found += [dict(zip(lines[0], line, strict=True)) for line in lines if line[0] == first_cell]
    return found[table]
