"""A run's last generation, as --out saves it."""

from contextlib import closing, suppress
from pathlib import Path

from ferment.core.simulation.simulation import Simulation
from ferment.formats import arrays, files
from ferment.formats.patterns import plaintext
from ferment.formats.patterns.export import Unfit
from ferment.formats.patterns.registry import format_to_write
from ferment.geometry.grid import bands_of
from ferment.geometry.size_limits import SizeLimit
from ferment.study.outputs.output import Output, RunProgress
from ferment.util.errors import BadInput, FermentError, at
from ferment.util.paths import format_suffix, free_name

PROBE_STEPS = 16


class FinalWorldOutput(Output):
    def __init__(self, path: Path, simulation: Simulation, steps: int) -> None:
        """Refuse a format that cannot hold the world. `steps` are those still to run."""
        self._path = path
        self._simulation = simulation
        if format_to_write(path):
            with at(str(path)):
                files.require_states(simulation)
        if arrays.is_array_file(path):
            with at(str(path)):
                arrays.require_small(simulation, path)
        if format_suffix(path) in plaintext.SUFFIXES:
            with at(str(path)):
                plaintext.require_small(simulation.extents.live)
        chosen = format_to_write(path)
        if chosen and chosen.two_states and simulation.states > 2 and _shows_more_states(simulation, steps):
            raise BadInput(f"{path}: {chosen.name} holds two states, and this world has {simulation.states}. Use .rle.")

    def finish(self, progress: RunProgress) -> None:
        try:
            files.save(self._simulation, self._path)
        except Unfit as error:
            instead = free_name(self._path.with_suffix(".rle"))
            files.save(self._simulation, instead)
            raise FermentError(f"{error} The world is saved as {instead.name} instead.") from None


def _shows_more_states(simulation: Simulation, steps: int) -> bool:
    """Return whether a copy shows a state above 1 after its first steps. A still life, say, may never use one."""
    with closing(simulation.copy()) as probe:
        with suppress(SizeLimit):
            probe.step(min(steps, PROBE_STEPS))
        return any(probe.reader.read(band).max() > 1 for band in bands_of(probe.extents.boxes_in(probe.extents.live)))
