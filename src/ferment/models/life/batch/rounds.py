"""Runs one round of a batch atlas: some generations of the same tiles, at four to a draw."""

from collections.abc import Generator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ferment.geometry.grid import Size
from ferment.models.life.batch.lists import TexelList
from ferment.models.life.batch.readings import Reader
from ferment.models.life.batch.store import LAYERS, Store
from ferment.models.life.batch.tiling import HALO, TILE, Numbers, Words
from ferment.models.life.gpu.steppers.range_one import as_counts
from ferment.models.life.rules.rule import Neighbourhood, Rule

ALL = 0xFFFFFFFF
# Whether NW and SE count, and whether NE and SW do.
CORNERS = {Neighbourhood.VON_NEUMANN: (0, 0), Neighbourhood.HEXAGONAL: (ALL, 0)}
STEP_COST = 8  # of a part, where an ordinary shader's texel costs 1
EXCEPTION_COST = 2  # of testing one isotropic exception, likewise


class BatchRound(NamedTuple):
    """Everything that the GPU needs for one round."""

    store: Store
    links: TexelList  # as `links_of` gives them
    grid: Size | None  # unless the worlds are open
    wraps: bool
    rules: Words  # of all the atlas's worlds, as `rule_rows` gives them
    backgrounds: Numbers  # for each world: the state of empty space now, and in bit 1 a generation later
    generations: Numbers  # for each world to take

    @property
    def draws(self) -> int:
        """Even a round of no generations has one, for its readings."""
        return max(1, -(-int(self.generations.max()) // HALO))


@lru_cache(maxsize=1024)
def _rule_row(rule: Rule) -> Words:
    birth, survival, exceptions = as_counts(rule)
    counting = birth, survival, *CORNERS.get(rule.neighbourhood, (ALL, ALL))
    return np.array([counting, (0, 0, rule.states, len(exceptions)), *((each, 0, 0, 0) for each in exceptions)], "u4")


def rule_rows(rules: Sequence[Rule]) -> Words:
    """Pack the rules as `rules` in shaders/life/batch/step.frag: [world, texel, 4]. `run` adds each round's part."""
    rows = [_rule_row(rule) for rule in rules]
    packed = np.zeros((len(rows), max(map(len, rows)), 4), np.uint32)
    for place, row in zip(packed, rows, strict=True):
        place[: len(row)] = row
    return packed


def run(batch_round: BatchRound, reader: Reader | None = None) -> Generator[None, None, Store]:
    """Return the tiles as they are after a round. A reader is given the readings of each draw."""
    store, links, grid, wraps, rules, backgrounds, generations = batch_round
    pool = store.cells.pool
    scheduled = rules.copy()
    scheduled[:, 1, 0] = generations
    scheduled[:, 1, 1] = backgrounds
    listed = pool.uploaded(scheduled.reshape(-1, 4))
    uniforms: dict[str, Any] = {"rules": listed.target.texture, "rule_texels": rules.shape[1]}
    uniforms |= links.samplers("links") | {"walls": grid if grid and not wraps else (0, 0)}

    exceptions = int(rules[:, 1, 3].max())
    is_arranged = exceptions or not rules[:, 0, 2:].all()
    variants = {"GRID": grid, "UNEVEN": grid and grid.height % TILE.height, "ARRANGED": is_arranged, "READS": reader}
    defines = {"BIT_PLANES": store.bit_planes} | {name: 1 for name, is_on in variants.items() if is_on}
    cost = STEP_COST + EXCEPTION_COST * exceptions

    cells = store.cells
    readings = pool.new_list(cells.length, LAYERS) if reader else None
    for draw in range(batch_round.draws):
        stepped = pool.new_list(cells.length, LAYERS)
        uniforms |= cells.samplers("cells") | {"done": draw * HALO}
        yield from stepped.drawing("step.frag", uniforms, defines, cost, also=readings)
        cells = stepped
        if reader and readings:
            yield from reader.adding(draw, readings)
    return store._replace(cells=cells)
