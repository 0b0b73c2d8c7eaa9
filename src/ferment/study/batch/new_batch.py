"""`ferment.batch`: turns a source, and options with a value for each world, into a Batch."""

from collections.abc import Collection, Iterator, Mapping, Set
from contextlib import nullcontext
from dataclasses import replace
from numbers import Real
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ferment.core.model.base import Capability
from ferment.core.model.parameters import Form, Setting
from ferment.core.world_spec import WorldSpec
from ferment.gl.context import exclusive
from ferment.gl.shaders import Shaders
from ferment.sources import LoadedFile, Options, final_setup, from_model
from ferment.study.batch.public import Batch
from ferment.study.batch.worlds import Worlds
from ferment.util.errors import BadInput, at, quoted
from ferment.util.memory import require_memory

MAX_WORLDS = 1_000_000
SHARED = ("size", "topology", "max_size", "engine", "shaders", "rule_folder")
BYTES_PER_WORLD = 2000  # besides its cells
ATLAS_BITS = 2  # for a cell of Life


@exclusive
def batch(source: str | PathLike[str] = "life", *, cells: ArrayLike | None = None, **options: Any) -> Batch:
    """Return a `Batch` of many worlds of one source, which step together.

    `seed` and any parameter may be a sequence with a value for each world, up to a million. The sequences must have one
    length, and are zipped. The other options are shared, and so is a model's input, unless it is a list of paths or of
    numpy arrays. Small worlds share their draws, where docs/exploring.md says so, and the rest run in turn.

    Args:
        source: A file, a built-in name, an apgcode or a file's text, as `load` takes.
        cells: An array [world, y, x] of states. The source then gives only the model and its parameters.
        size: (width, height), or one number for a square. By default that of `cells`, or else the source's.
        seed: From 0 to 2**64 - 1, or a sequence of those. With none here or in the source, each world draws its own.
        topology: "torus" or "plane", or for Life "open" or another, such as "klein" or "tube".
        max_size: The longest side that an open world's cells may span. By default only memory limits it.
        engine: "gpu" (the default), or "reference" for numpy, which needs no OpenGL.
        shaders: A folder of edited shader copies, as `ferment shaders DIR` writes.
        rule_folder: A folder in which to look for .rule files that are not beside the source.
        **options: Any of the model's parameters, such as `rule=["Life", "HighLife"]`.

    Example:
        >>> with ferment.batch("life", size=(64, 32), seed=range(10)) as worlds:
        ...     worlds.step(100)
        ...     worlds.cells().shape, worlds.stats()["population"].shape
        ((10, 32, 64), (10,))
    """
    file = LoadedFile(source, Options.parse({"rule_folder": options.get("rule_folder")}).search_path)
    varied = {name: value for name, value in options.items() if _is_sequence(name, value, file.settings.get(name))}
    if cells is not None:
        varied["cells"] = _as_stack(cells)
    count = _common_length(varied)
    columns = {name: list(values) for name, values in varied.items()}

    def spec_of(world: int) -> WorldSpec:
        own = options | {name: values[world] for name, values in columns.items()}
        with at(f"world {world}") if varied else nullcontext():
            given = own.pop("cells", None)
            parsed = Options.parse(own)
            return file.spec(parsed) if given is None else _with_cells(file, given, parsed)

    first = spec_of(0)
    grid = final_setup(first)
    bits = ATLAS_BITS if first.model.can(Capability.BATCH_ATLAS) else 8 * first.model.bytes_per_cell
    needed = count * (BYTES_PER_WORLD + grid.size.area * bits // 8)
    require_memory(needed, f"a batch of {count:,} {grid.size} grids", "Use fewer worlds, or a smaller size.")

    def specs() -> Iterator[WorldSpec]:
        yield first
        for world in range(1, count):
            spec = spec_of(world)
            own = final_setup(spec)
            if (own.size, own.topology) != (grid.size, grid.topology):
                cause = f"world {world} has a {own.size} {own.topology}, and world 0 a {grid.size} {grid.topology}"
                raise BadInput(f"{cause}. A batch shares its size and topology.")
            yield spec

    return Batch(Worlds(specs(), Shaders(first.shaders)), first.model, grid)


def _is_sequence(name: str, value: Any, setting: Setting | None) -> bool:
    if setting and (setting.is_file or setting.form is Form.MOUSE):  # one value of which may be a sequence itself
        return isinstance(value, list | tuple) and not all(isinstance(each, list | Real) for each in value)
    if isinstance(value, str | bytes) or (isinstance(value, np.ndarray) and not value.ndim):
        return False
    if name == "size" and not (isinstance(value, Collection) and len(value) > 2):
        return False
    if isinstance(value, Set | Mapping | Iterator):
        raise BadInput(f"{name} must be one value or a list of them, not a {type(value).__name__}. Use list(...).")
    if isinstance(value, Collection) and name in SHARED:
        raise BadInput(f"a batch shares its {name}, so give one and not {quoted(value)}.")
    return isinstance(value, Collection)


def _as_stack(cells: Any) -> NDArray[Any]:
    try:
        stack = np.ma.asarray(cells)
    except ValueError:
        raise BadInput("cells must be one array [world, y, x]: its worlds or rows differ in size.") from None
    if stack.ndim not in (3, 4):
        raise BadInput(f"cells must be a 3-D array [world, y, x], or 4-D for vectors, not a {stack.ndim}-D one.")
    return stack


def _common_length(varied: Mapping[str, Any]) -> int:
    lengths = {}
    for name, values in varied.items():
        if (isinstance(values, range) and values[MAX_WORLDS:]) or len(values) > MAX_WORLDS:  # len() can overflow
            raise BadInput(f"{name} has more than {MAX_WORLDS:,} values, which is the limit for a batch.")
        if not len(values):
            raise BadInput(f"{name} has no values, and a batch needs at least one world.")
        lengths[name] = len(values)
    if len(set(lengths.values())) > 1:
        told = ", ".join(f"{name} has {length:,}" for name, length in lengths.items())
        raise BadInput(f"each sequence needs a value for every world, but {told}.")
    return max(lengths.values(), default=1)


def _with_cells(file: LoadedFile, cells: Any, options: Options) -> WorldSpec:
    """Return the spec of a world with the given cells. The source gives only the model and its parameters."""
    given = file.spec(replace(options, size=None, max_size=None, topology=None))
    if given.contents or given.events:
        raise BadInput(f'{file.path.name} has cells or events of its own. With cells, name a model, such as "life".')
    values = {**given.setup.parameters.values(starting=False), **options.values}
    return from_model(given.model, replace(options, values=values, seed=given.setup.seed), cells)
