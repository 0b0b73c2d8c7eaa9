"""A round of a sheet on the GPU: its tiles go up, are stepped some generations, and come back."""

from collections.abc import Generator, Sequence
from contextlib import ExitStack
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ferment.geometry.grid import Box, Size
from ferment.gl.context import largest_texture
from ferment.gl.device import device
from ferment.gl.engine import bands
from ferment.gl.queue import QUEUE
from ferment.gl.shaders import Shaders
from ferment.gl.target import PingPong, Target, new_texture
from ferment.models.life.batch.tiles import SIDE, Numbers, Tiles, Words
from ferment.models.life.gpu.steppers.kernel import as_counts
from ferment.models.life.rules.rule import Neighbourhood, Rule
from ferment.util.errors import OutOfRoom
from ferment.util.memory import require_memory

TEXELS = SIDE // 4  # of a tile
MAX_PLANES = 8
ALL = 0xFFFFFFFF
# Whether NW and SE count, and whether NE and SW do.
CORNERS = {Neighbourhood.VON_NEUMANN: (0, 0), Neighbourhood.HEXAGONAL: (ALL, 0)}
EXCEPTION_COST = 0.2  # beside that of a texel
COPIES = 8  # of the cells that a round holds at once, here and in textures
FEWER = "Use fewer worlds, or fewer generations."


class Round(NamedTuple):
    tiles: Tiles
    grid: Size | None  # unless the worlds are open
    wraps: bool
    rules: Words  # of all the sheet's worlds, as `rule_table` gives them
    backgrounds: Numbers  # for each world: the state of empty space now, and in bit 1 a generation later
    generations: Numbers  # for each world to take
    length: int  # the draws


@lru_cache(maxsize=1024)
def _rule_row(rule: Rule) -> Words:
    birth, survival, exceptions = as_counts(rule)
    counting = birth, survival, *CORNERS.get(rule.neighbourhood, (ALL, ALL))
    return np.array([counting, (0, 0, rule.states, len(exceptions)), *((each, 0, 0, 0) for each in exceptions)], "u4")


def rule_table(rules: Sequence[Rule]) -> Words:
    """As `rules` in shaders/life/batch/step.frag, but for what changes from round to round."""
    rows = [_rule_row(rule) for rule in rules]
    table = np.zeros((len(rows), max(map(len, rows)), 4), np.uint32)
    for place, row in zip(table, rows, strict=True):
        place[: len(row)] = row
    return table


def run(shaders: Shaders, job: Round, *, reading: bool) -> Generator[None, None, tuple[Tiles, Words | None]]:
    """The tiles afterwards and, if `reading`, what read.frag says after each draw: [draw, tile, 4]."""
    tiles = job.tiles
    count = len(tiles.keys)
    shape = _shape(count + 1)  # a blank one comes last
    needed = COPIES * tiles.words.nbytes + (3 * 16 * job.length * count if reading else 0)
    require_memory(needed, f"a batch that covers {count * SIDE**2:,} cells", FEWER)
    exceptions = int(job.rules[tiles.worlds, 1, 3].max())
    defines = {"PLANES": tiles.planes}
    step_defines = defines | ({"ISOTROPIC": 1} if exceptions else {})
    cost = tiles.planes + EXCEPTION_COST * exceptions
    with ExitStack() as stack:
        cells = PingPong(Size(shape.width * TEXELS, shape.height), tiles.planes)
        stack.callback(cells.release)
        for plane in range(tiles.planes):
            cells.front.write(0, 0, _as_texels(tiles.words[:, plane], shape), plane)
        tables: dict[str, Any] = {}
        for name, texels in (("links", _as_texels(_links(job, shape), shape)), ("rules", _rules(job))):
            tables[name] = new_texture(Box.of(texels).size, data=texels)
            stack.callback(tables[name].release)
        readings = Target(Size(shape.width, shape.height * job.length)) if reading else None
        if readings:
            stack.callback(readings.release)

        for done in range(job.length):
            uniforms = {**tables, **_planes(cells.front), "done": done}
            for band in bands(cells.back.box, cost):
                shaders.draw("life/batch/step.frag", cells.back.framebuffer, band, uniforms, step_defines, cost)
                QUEUE.throttle(device().queued_texels)
                yield
            cells.swap()
            if readings:
                area = Box(0, done * shape.height, *shape)
                uniforms = {**_planes(cells.front), "first_row": area.y}
                for band in bands(area, TEXELS * tiles.planes):
                    shaders.draw("life/batch/read.frag", readings.framebuffer, band, uniforms, defines, TEXELS)

        planes = [cells.front.read(layer=plane).reshape(-1, SIDE)[:count] for plane in range(tiles.planes)]
        stepped = Tiles(tiles.keys, np.stack(planes, axis=1))
        return stepped, readings.read().reshape(job.length, -1, 4)[:, :count] if readings else None


def most_readings(tiles: int) -> int:
    """The longest round whose readings fit a texture, and some tens of megabytes."""
    return max(1, min(largest_texture() // _shape(tiles + 1).height, (1 << 22) // tiles))


def _shape(tiles: int) -> Size:
    """In tiles. It has at least a few rows, since fragments run in square groups."""
    columns = min(-(-tiles // 8), largest_texture() // TEXELS)
    shape = Size(columns, -(-tiles // columns))
    if shape.height > largest_texture() // 4:
        raise OutOfRoom(f"a batch that covers {tiles * SIDE**2:,} cells is too large for this driver.", FEWER)
    return shape


def _as_texels(rows: Words, shape: Size) -> Words:
    """From a row of words for each tile."""
    texels = np.zeros((shape.area, rows.shape[1]), np.uint32)
    texels[: len(rows)] = rows
    return texels.reshape(shape.height, -1, 4)


def _planes(target: Target) -> dict[str, Any]:
    """The shaders name every plane that a sheet can have. They never read those that this one lacks."""
    textures = target.textures
    return {f"plane{bit}": textures[min(bit, len(textures) - 1)] for bit in range(MAX_PLANES)}


def _links(job: Round, shape: Size) -> Words:
    """With rows for the blank tile and any after it. They have no width, so they stay blank."""
    tiles = job.tiles
    around = tiles.neighbours(job.grid if job.wraps else None)
    rows, columns = np.divmod(around, shape.width)
    places = columns * TEXELS | rows << 16
    width, height = (np.append(sides, SIDE) for sides in tiles.sizes(job.grid))
    links = np.zeros((shape.area, 12), np.uint32)
    links[:, [3, 6]] = SIDE
    own = links[: len(around)]
    own[:, [0, 1, 2, 4, 5, 8, 9, 10]] = places
    own[:, 3] = height[around[:, 1]]
    own[:, 6] = width[around[:, 3]]
    own[:, 7] = tiles.worlds
    own[:, 11] = (width | height << 16)[:-1]
    return links


def _rules(job: Round) -> Words:
    table = job.rules.copy()
    table[:, 1, 0] = job.generations
    table[:, 1, 1] = job.backgrounds
    return table
