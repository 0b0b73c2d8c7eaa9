"""Runs one round of a batch atlas: uploads its tiles, steps them for some generations, and downloads them."""

from collections.abc import Generator, Sequence
from contextlib import ExitStack
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ferment.geometry.grid import Box, Size
from ferment.gl.commands.queue import QUEUE
from ferment.gl.context import largest_texture
from ferment.gl.device import device
from ferment.gl.engine import bands
from ferment.gl.shaders import Shaders
from ferment.gl.target import PingPong, Target, new_texture
from ferment.models.life.batch.tiles import SIDE, Numbers, Tiles, Words
from ferment.models.life.gpu.steppers.range_one import as_counts
from ferment.models.life.rules.rule import Neighbourhood, Rule
from ferment.util.errors import OutOfRoom
from ferment.util.memory import require_memory

TEXELS = SIDE // 4  # of a tile
MAX_BIT_PLANES = 8
ALL = 0xFFFFFFFF
# Whether NW and SE count, and whether NE and SW do.
CORNERS = {Neighbourhood.VON_NEUMANN: (0, 0), Neighbourhood.HEXAGONAL: (ALL, 0)}
EXCEPTION_COST = 0.2  # of testing one isotropic exception, where stepping a texel costs 1
COPIES = 8  # of the cells that a round holds at once, here and in textures
OUT_OF_ROOM_ADVICE = "Use fewer worlds, or fewer generations."


class BatchRound(NamedTuple):
    """Everything that the GPU needs for one round."""

    tiles: Tiles
    grid: Size | None  # unless the worlds are open
    wraps: bool
    rules: Words  # of all the atlas's worlds, as `rule_rows` gives them
    backgrounds: Numbers  # for each world: the state of empty space now, and in bit 1 a generation later
    generations: Numbers  # for each world to take
    length: int  # in draws, each of one generation


@lru_cache(maxsize=1024)
def _rule_row(rule: Rule) -> Words:
    birth, survival, exceptions = as_counts(rule)
    counting = birth, survival, *CORNERS.get(rule.neighbourhood, (ALL, ALL))
    return np.array([counting, (0, 0, rule.states, len(exceptions)), *((each, 0, 0, 0) for each in exceptions)], "u4")


def rule_rows(rules: Sequence[Rule]) -> Words:
    """Pack the rules as `rules` in shaders/life/batch/step.frag: [world, texel, 4]. `_rules` adds each round's part."""
    rows = [_rule_row(rule) for rule in rules]
    packed = np.zeros((len(rows), max(map(len, rows)), 4), np.uint32)
    for place, row in zip(packed, rows, strict=True):
        place[: len(row)] = row
    return packed


def run(
    shaders: Shaders, batch_round: BatchRound, *, reading: bool
) -> Generator[None, None, tuple[Tiles, Words | None]]:
    """Run a round. Returns the stepped tiles and, if `reading`, read.frag's texels after each draw: [draw, tile, 4]."""
    tiles = batch_round.tiles
    count = len(tiles.keys)
    shape = _shape(count + 1)  # a blank one comes last
    needed = COPIES * tiles.words.nbytes + (3 * 16 * batch_round.length * count if reading else 0)
    require_memory(needed, f"a batch that covers {count * SIDE**2:,} cells", OUT_OF_ROOM_ADVICE)
    exceptions = int(batch_round.rules[tiles.worlds, 1, 3].max())
    defines = {"BIT_PLANES": tiles.bit_planes}
    step_defines = defines | ({"ISOTROPIC": 1} if exceptions else {})
    cost = tiles.bit_planes + EXCEPTION_COST * exceptions
    with ExitStack() as stack:
        cells = PingPong(Size(shape.width * TEXELS, shape.height), tiles.bit_planes)
        stack.callback(cells.release)
        for bit in range(tiles.bit_planes):
            cells.front.write(0, 0, _as_texels(tiles.words[:, bit], shape), bit)
        lookups: dict[str, Any] = {}
        for name, texels in (("links", _as_texels(_links(batch_round, shape), shape)), ("rules", _rules(batch_round))):
            lookups[name] = new_texture(Box.of(texels).size, data=texels)
            stack.callback(lookups[name].release)
        readings = Target(Size(shape.width, shape.height * batch_round.length)) if reading else None
        if readings:
            stack.callback(readings.release)

        for done in range(batch_round.length):
            uniforms = {**lookups, **_samplers(cells.front), "done": done}
            for band in bands(cells.back.box, cost):
                shaders.draw("life/batch/step.frag", cells.back.framebuffer, band, uniforms, step_defines, cost)
                QUEUE.throttle(device().queued_texels)
                yield
            cells.swap()
            if readings:
                area = Box(0, done * shape.height, *shape)
                uniforms = {**_samplers(cells.front), "first_row": area.y}
                for band in bands(area, TEXELS * tiles.bit_planes):
                    shaders.draw("life/batch/read.frag", readings.framebuffer, band, uniforms, defines, TEXELS)

        bit_planes = [cells.front.read(layer=bit).reshape(-1, SIDE)[:count] for bit in range(tiles.bit_planes)]
        stepped = Tiles(tiles.keys, np.stack(bit_planes, axis=1))
        return stepped, readings.read().reshape(batch_round.length, -1, 4)[:, :count] if readings else None


def max_readings(tiles: int) -> int:
    """Return the longest round whose readings fit in a texture, and in some tens of megabytes."""
    return max(1, min(largest_texture() // _shape(tiles + 1).height, (1 << 22) // tiles))


def _shape(tiles: int) -> Size:
    """Lay out so many tiles in columns and rows.

    There are at least a few rows, since fragments run in square groups.
    """
    columns = min(-(-tiles // 8), largest_texture() // TEXELS)
    shape = Size(columns, -(-tiles // columns))
    if shape.height > largest_texture() // 4:
        raise OutOfRoom(
            f"a batch that covers {tiles * SIDE**2:,} cells is too large for this driver.", OUT_OF_ROOM_ADVICE
        )
    return shape


def _as_texels(rows: Words, shape: Size) -> Words:
    """Turn a row of words for each tile into a texture's data, padded with zeros."""
    texels = np.zeros((shape.area, rows.shape[1]), np.uint32)
    texels[: len(rows)] = rows
    return texels.reshape(shape.height, -1, 4)


def _samplers(target: Target) -> dict[str, Any]:
    """Bind all the bit planes that the shaders name. Those that this atlas lacks are bound, but never read."""
    textures = target.textures
    return {f"bit_plane{bit}": textures[min(bit, len(textures) - 1)] for bit in range(MAX_BIT_PLANES)}


def _links(batch_round: BatchRound, shape: Size) -> Words:
    """Build step.frag's `links`, a row for each tile. The blank tile and any after it have no width, so stay blank."""
    tiles = batch_round.tiles
    around = tiles.neighbours(batch_round.grid if batch_round.wraps else None)
    rows, columns = np.divmod(around, shape.width)
    places = columns * TEXELS | rows << 16
    width, height = (np.append(sides, SIDE) for sides in tiles.sizes(batch_round.grid))
    links = np.zeros((shape.area, 12), np.uint32)
    links[:, [3, 6]] = SIDE
    own = links[: len(around)]
    own[:, [0, 1, 2, 4, 5, 8, 9, 10]] = places
    own[:, 3] = height[around[:, 1]]
    own[:, 6] = width[around[:, 3]]
    own[:, 7] = tiles.worlds
    own[:, 11] = (width | height << 16)[:-1]
    return links


def _rules(batch_round: BatchRound) -> Words:
    packed = batch_round.rules.copy()
    packed[:, 1, 0] = batch_round.generations
    packed[:, 1, 1] = batch_round.backgrounds
    return packed
