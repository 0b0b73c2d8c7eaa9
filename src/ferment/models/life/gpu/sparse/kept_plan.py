"""Keeps the plan of a small round for the next rounds, since planning it takes longer than stepping it.

Such a plan has a *margin* around what can change. While changes cannot have crossed that, a round needs no word from
the GPU, and so no wait. After that the plan still serves if it covers the dirty regions as they are then.
"""

from dataclasses import dataclass

from ferment.gl.device import device
from ferment.models.life.gpu.sparse import rects
from ferment.models.life.gpu.sparse.rects import Rects
from ferment.models.life.gpu.sparse.staging import Round, RoundRequest
from ferment.models.life.gpu.tiles import TILE

MIN_MARGIN = 16  # cells
MAX_DIRTY = 128  # boxes, as each is compared with every region
FEW = 16  # boxes, which may well be parts of one region
BUDGET = 0.4  # what stepping a kept plan may cost, as a share of a round's overhead. So it is never too wasteful


def margin_for(spread: int) -> int:
    return max(MIN_MARGIN, spread // 4)  # a glider stays within it for another round


def is_worth_keeping(dirty: Rects, spread: int, tile_cost: float) -> bool:
    """Whether a plan for some dirty regions had better have a margin."""
    around = 2 * spread + margin_for(spread)
    most = BUDGET * device().round_overhead / tile_cost * TILE.area  # cells
    if len(dirty) > min(MAX_DIRTY, max(FEW, most // (2 * around) ** 2)):
        return False
    return int(rects.areas(dirty, around).sum()) <= most or rects.box_around(dirty).grown(around).size.area <= most


@dataclass
class KeptPlan:
    planned: Round
    safe_until: int  # the generation up to which no change can leave its regions
    state: object  # what must stay the same for that to hold

    def is_safe(self, request: RoundRequest, state: object) -> bool:
        return state == self.state and request.generation + request.length <= self.safe_until

    @property
    def lookahead(self) -> int:
        """How many generations after a round it must be safe for as well, or be planned afresh."""
        length = self.planned.request.length
        return self.planned.margin // 2 // length * length

    def covers(self, reached: Rects) -> bool:
        if len(reached) > MAX_DIRTY:
            return False
        return bool(rects.holds(self.planned.packing.regions, reached[:, None]).any(axis=1).all())
