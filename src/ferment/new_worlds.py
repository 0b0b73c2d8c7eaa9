"""The public functions that make a World."""

from os import PathLike
from typing import Any

from numpy.typing import ArrayLike

from ferment.core.model.base import Model
from ferment.gl.context import exclusive
from ferment.models import MODELS
from ferment.sources import Options, from_model, from_source, start
from ferment.util.paths import as_path
from ferment.world import World


def life(rule: str | None = None, *, cells: ArrayLike | None = None, **options: Any) -> World:
    """Return a `World` of Life or one of its relatives: a random soup, or the given cells.

    Args:
        rule: Such as "B36/S23", "HighLife", "WireWorld" or the path of a .rule file; "B3/S23" if None.
        cells: An array [y, x] of states, which is put in the middle of the grid.
        size: (width, height), or one number for a square. By default that of `cells`, or else 2048.
        density: The live share of a soup, from 0 to 1; 0.37 by default.
        seed: From 0 to 2**64 - 1. With none, one is drawn, and `stats()` reports it.
        topology: "torus" (the default), "plane", "open" for no edges, or another, such as "klein" or "tube".
        max_size: The longest side that an open world's cells may span. By default only memory limits it.
        engine: "gpu" (the default), or "reference" for numpy, which needs no OpenGL.
        shaders: A folder of edited shader copies, as `ferment shaders DIR` writes.
        rule_folder: A folder in which to look for .rule files.

    Example:
        >>> world = ferment.life("HighLife", cells=[[1, 1, 1]], size=(5, 3))
        >>> world.step()
        >>> world.cells()[:, 2].tolist()
        [1, 1, 1]
    """
    return new_world(MODELS["life"], rule=rule, cells=cells, **options)


def revolution(*, cells: ArrayLike | None = None, **options: Any) -> World:
    """Return a `World` of the Algorithm of Revolution: a random start, or the given cells.

    Args:
        cells: An array [y, x] of kinds (0 EMPTY, 1 RED, 2 WHITE, 3 NEUTRAL), which is put in the middle of the grid.
        size: (width, height), or one number for a square; at least 20. By default that of `cells`, or else 128.
        seed: From 0 to 2**64 - 1. With none, one is drawn, and `stats()` reports it.
        topology: "torus" (the default) or "plane".
        engine: "gpu" (the default), or "reference" for numpy, which needs no OpenGL.
        shaders: A folder of edited shader copies, as `ferment shaders DIR` writes.
        **options: Any of the model's parameters, such as `fear_factor=0`. docs/revolution.md lists them.
    """
    return new_world(MODELS["revolution"], cells=cells, **options)


@exclusive
def load(source: str | PathLike[str], **options: Any) -> World:
    """Return the `World` in a file, or a built-in one. The options override what the source says.

    Args:
        source: The path of a pattern, snapshot, scenario, model or .rule file, of a Shadertoy buffer or of Lenia's
            animals; a name that `ferment list` shows, such as "glider"; an apgcode, such as "xq4_153"; or the text of
            such a file, if that has a line break.
        size: (width, height), or one number for a square. A Life pattern with no size runs in open space.
        seed: From 0 to 2**64 - 1. With none here or in the source, one is drawn, and `stats()` reports it.
        topology: "torus" or "plane", or for Life "open" or another, such as "klein" or "tube".
        max_size: The longest side that an open world's cells may span. By default only memory limits it.
        engine: "gpu" (the default), or "reference" for numpy, which needs no OpenGL.
        shaders: A folder of edited shader copies, as `ferment shaders DIR` writes.
        rule_folder: A folder in which to look for .rule files that are not beside the source.
        **options: Any of the model's parameters, such as `rule="B36/S23"`.
    """
    if source is None:  # which the command takes for a soup
        as_path(source)
    return World(start(from_source(source, Options.parse(options))))


@exclusive
def new_world(model: Model[Any], /, *, cells: ArrayLike | None = None, **options: Any) -> World:
    """Return a world of any model, listed or not."""
    return World(start(from_model(model, Options.parse(options), cells)))
