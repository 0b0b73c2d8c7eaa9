"""World: the one object that scripts, commands, the window and sweeps drive."""

import io
from collections.abc import Mapping
from contextlib import closing
from os import PathLike
from pathlib import Path
from types import MappingProxyType
from typing import Any, Self

from numpy.typing import ArrayLike
from PIL.Image import Image

from ferment.core.edits import Configure, Paint
from ferment.core.errors import BadInput, FermentError
from ferment.core.grid import Box, Cells, parse_box, parse_cells, parse_size, whole
from ferment.core.paths import as_path
from ferment.core.recipe import Recipe
from ferment.core.simulation import Simulation
from ferment.formats import files
from ferment.formats.snapshot import dump_snapshot, parse_snapshot
from ferment.gl.shaders import Shaders
from ferment.models import MODELS
from ferment.sources import Options, from_model, from_snapshot, from_source
from ferment.view.palette import Look
from ferment.view.picture import Canvas

NOTEBOOK_SIDE = 512


class World:
    """A grid of cells and the model that steps it. Make one with `life`, `revolution` or `load`."""

    def __init__(self, recipe: Recipe, shaders: Shaders | None = None) -> None:
        self._recipe = recipe
        self._shaders = shaders or Shaders(recipe.shaders)
        self._open: Simulation | None = recipe.build(self._shaders)

    @property
    def _simulation(self) -> Simulation:
        if self._open is None:
            raise BadInput("this world has been closed.")
        return self._open

    @property
    def generation(self) -> int:
        return self._simulation.generation

    @property
    def bounds(self) -> Box:
        """(x, y, width, height) of what `cells()` and `stats()` describe."""
        return self._simulation.bounds

    @property
    def parameters(self) -> Mapping[str, Any]:
        return MappingProxyType(self._simulation.parameters.model_dump())

    def step(self, generations: int = 1) -> None:
        self._simulation.step(whole(generations, "the number of generations", 0))

    def cells(self, region: tuple[int, int, int, int] | None = None) -> Cells:
        """A copy of the states as uint8 [y, x], of `bounds` or of a region (x, y, width, height)."""
        return self._simulation.read(self.bounds if region is None else parse_box(region, "region"))

    def paint(self, x: int, y: int, cells: ArrayLike) -> None:
        """Write a block of states, zeros too, with its top left at (x, y). Masked places are left alone."""
        block, mask = parse_cells(cells, self._simulation.states)
        self._simulation.apply(Paint(whole(x, "x"), whole(y, "y"), block, mask))

    def set(self, **parameters: Any) -> None:
        """Change parameters from the next generation on: all of them, or none if one is wrong."""
        settings = self._simulation.model.parameters.settings()
        for name in parameters:
            if name in Options.__dataclass_fields__ or (name in settings and settings[name].starting):
                raise BadInput(f"{name} belongs to the start and cannot be set mid-run. Make a new world with it.")
        self._simulation.apply(Configure(parameters))

    def stats(self) -> dict[str, Any]:
        return self._simulation.stats()

    def image(self, size: tuple[int, int] | int = (800, 800)) -> Image:
        """A picture of `bounds`, as the window draws it."""
        with closing(Canvas(self._shaders, parse_size(size))) as canvas:
            return canvas.picture(self._simulation, Look())

    def save(self, path: str | PathLike[str]) -> None:
        """Write the world in the format that the suffix names."""
        files.save(self._simulation, as_path(path))

    def close(self) -> None:
        """Free the grid. Closing twice is harmless."""
        if self._open is not None:
            self._open.close()
            self._open = None

    def _repr_png_(self) -> bytes | None:
        """How Jupyter shows a world. A closed one, or one with no OpenGL to draw it, is shown as text."""
        try:
            width, height = (max(side, 1) for side in self.bounds.size)
            scale = NOTEBOOK_SIDE / max(width, height)
            picture = self.image((max(64, round(width * scale)), max(64, round(height * scale))))
        except FermentError:
            return None
        picture.save(data := io.BytesIO(), "PNG")
        return data.getvalue()

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _open=self._open and self._open.copy())
        return twin

    def __getstate__(self) -> dict[str, Any]:
        """For pickle and deepcopy. The cells travel as a snapshot, and the shaders as their folder."""
        state = vars(self) | {"_shaders": self._shaders.folder}
        if self._open:
            dump_snapshot(self._open, data := io.BytesIO())
            state["_open"] = data.getvalue()
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        # The first release pickled the objects themselves. Their insides have changed since, so they are made anew.
        shaders = state["_shaders"]
        self._shaders = Shaders(shaders.folder if isinstance(shaders, Shaders) else shaders)
        if isinstance(state["_open"], Simulation):
            self._open = state["_open"].copy()
        elif state["_open"]:
            snapshot = parse_snapshot(Path("the pickled world"), state["_open"])
            self._open = from_snapshot(snapshot, Options(engine=self._recipe.engine)).build(self._shaders)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        if self._open is None:
            return "<World, closed>"
        return f"<World {self._open.model.name} {self.bounds.size} {self._open.topology}, generation {self.generation}>"


def life(rule: str | None = None, *, cells: ArrayLike | None = None, **options: Any) -> World:
    """A world of Life: a random soup, or the given `cells` [y, x].

    Options are `size`, `density`, `seed`, `topology`, `engine` and `shaders`.
    """
    return World(from_model(MODELS["life"], Options.parse({"rule": rule, **options}), cells))


def revolution(*, cells: ArrayLike | None = None, **options: Any) -> World:
    """A world of the Algorithm of Revolution: a random start, or the given kinds [y, x].

    Options are `size`, `seed`, `topology`, `engine`, `shaders` and any of the model's parameters.
    """
    return World(from_model(MODELS["revolution"], Options.parse(options), cells))


def load(source: str | PathLike[str], **options: Any) -> World:
    """The world in a file, or a built-in one by name. Options and parameters override what it says."""
    as_path(source)
    return World(from_source(source, Options.parse(options)))
