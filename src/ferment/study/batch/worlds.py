"""The worlds of a batch: on sheets where they can share one, and else each on its own."""

from collections.abc import Generator, Iterable
from contextlib import ExitStack, closing

from ferment.core.fields import Array, Stats
from ferment.core.grid import Box, Cells
from ferment.core.recipe import Recipe
from ferment.core.simulation import Simulation
from ferment.core.work import Work
from ferment.gl.shaders import Shaders
from ferment.models import DEFAULT_MODEL
from ferment.models.life.sheet.joining import LARGEST_STEPPED, Entry, can_share, packed
from ferment.models.life.sheet.sheet import Sheet
from ferment.models.life.sheet.tiles import MOST_WORLDS, Tiles
from ferment.sources import final_setup
from ferment.study.settling.identify import identify
from ferment.study.settling.identify_all import identify_all
from ferment.study.settling.identity import Identity


def for_a_sheet(recipe: Recipe, shaders: Shaders) -> tuple[Entry, Tiles] | None:
    """Its start, if it is quicker on a sheet. The reference engine lays that out, which costs no draw."""
    if recipe.engine != "gpu" or recipe.model != DEFAULT_MODEL:
        return None
    if max(recipe.setup.size.area, final_setup(recipe).size.area) > LARGEST_STEPPED:
        return None
    with closing(recipe.on("reference").build(shaders)) as start:
        return packed(start) if can_share(start, LARGEST_STEPPED) else None


class Worlds:
    """They have one model, one topology and, unless they are open, one size."""

    def __init__(self, recipes: Iterable[Recipe], shaders: Shaders) -> None:
        self._sheets: list[Sheet] = []
        self._homes: list[Simulation | tuple[int, int]] = []  # each world itself, or its sheet and its number there
        waiting: list[tuple[Entry, Tiles]] = []
        with ExitStack() as undo:
            undo.callback(self.close)
            for recipe in recipes:
                if start := for_a_sheet(recipe, shaders):
                    self._homes.append((len(self._sheets), len(waiting)))
                    waiting.append(start)
                else:
                    self._homes.append(recipe.build(shaders))
                if len(waiting) == MOST_WORLDS:
                    self._sheets.append(Sheet.of(waiting, shaders))
                    waiting = []
            if waiting:
                self._sheets.append(Sheet.of(waiting, shaders))
            undo.pop_all()

    def __len__(self) -> int:
        return len(self._homes)

    def stepping(self, generations: int) -> Work:
        for sheet in self._sheets:
            yield from sheet.stepping(generations)
        for simulation in self._alone():
            yield from simulation.stepping(generations)

    def identifying(self, steps: int) -> Generator[int, None, list[Identity]]:
        on_sheets = []
        for sheet in self._sheets:
            on_sheets.append((yield from identify_all(sheet, steps)))
        found = []
        for home in self._homes:
            if isinstance(home, Simulation):
                found.append((yield from identify(home, steps)))
            else:
                found.append(on_sheets[home[0]][home[1]])
        return found

    def stats(self, world: int) -> Stats:
        home = self._homes[world]
        return home.stats() if isinstance(home, Simulation) else self._sheets[home[0]].stats(home[1])

    def bounds(self, world: int) -> Box:
        home = self._homes[world]
        if not isinstance(home, Simulation) and (grid := self._sheets[home[0]].grid):
            return Box(0, 0, *grid)
        return self._readable(world).bounds

    def read(self, world: int, box: Box) -> Array:
        home = self._homes[world]
        if not isinstance(home, Simulation) and self._sheets[home[0]].grid and box == self.bounds(world):
            return self._sheets[home[0]].cells(home[1])
        return self._readable(world).read(box)

    def patterns(self) -> list[Cells]:
        """Of fixed grids: each one's cells, where 0 is the background."""
        return [
            home.read_pattern(home.grid) if isinstance(home, Simulation) else self._sheets[home[0]].pattern(home[1])
            for home in self._homes
        ]

    def copy_of(self, world: int) -> Simulation:
        home = self._homes[world]
        return home.copy() if isinstance(home, Simulation) else self._sheets[home[0]].simulation(home[1], "gpu")

    def close(self) -> None:
        for simulation in self._alone():
            simulation.close()

    def _alone(self) -> list[Simulation]:
        return [home for home in self._homes if isinstance(home, Simulation)]

    def _readable(self, world: int) -> Simulation:
        home = self._homes[world]
        return home if isinstance(home, Simulation) else self._sheets[home[0]].simulation(home[1], "reference")
