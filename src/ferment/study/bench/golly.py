"""Runs the same soup in bgolly, on an unbounded grid, where it is fastest."""

import re
import subprocess
from pathlib import Path

import numpy as np

from ferment.study.bench.cases import BenchCase
from ferment.util.errors import FermentError
from ferment.util.paths import data_folder
from ferment.world import World, load


class Golly:
    def __init__(self, start: World, case: BenchCase, folder: Path) -> None:
        self._start = folder / "start.rle"
        self._end = folder / "end.rle"
        self._steps = case.steps
        self._halo = case.steps * case.reach
        self._command = [
            "bgolly",
            "-a",
            case.golly,
            "-s",
            f"{data_folder('config') / 'rules'}/",
            "-b",
            "-q",
            "-m",
            str(case.steps),
        ]
        start.save(self._start)
        with load(self._start, topology="open") as unbounded:
            unbounded.save(self._start)

    def run(self) -> float:
        """Run bgolly, and return the seconds that the steps took by its own clock, which leaves out the files."""
        output = [] if self._end.exists() else ["-o", str(self._end)]
        done = subprocess.run([*self._command, *output, str(self._start)], capture_output=True, text=True)
        times = {int(n.replace(",", "")): float(t) for t, n in re.findall(r"(?m)^([\d.e+-]+) ([\d,]+)", done.stdout)}
        if done.returncode or not {0, self._steps} <= times.keys():
            raise FermentError(f"bgolly failed: {' '.join((done.stderr or done.stdout).split())[-200:]}")
        return times[self._steps] - times[0]

    def agrees_whole(self, end: World) -> bool:
        """Return whether bgolly ended with the same cells, wherever the pattern lies. Its file has no position."""
        with load(self._end) as theirs:
            return self._cells_as_text(end) == self._cells_as_text(theirs)

    def _cells_as_text(self, world: World) -> bytes:
        path = self._end.with_name("saved.rle")
        world.save(path)
        return re.sub(rb"(?m)^[#x].*|\s", b"", path.read_bytes())

    def agrees(self, end: World) -> bool:
        """Return whether bgolly ended with the same cells in all the places that the edges cannot have reached."""
        ours = end.cells(end.bounds.grown(-self._halo))
        if not ours.any():
            return False
        with load(self._end) as world:
            theirs = np.pad(world.cells(), self._halo)  # its file ends at the last live cell
        # Its file has no position, so our busiest row is looked for in it.
        row = int(np.count_nonzero(ours, axis=1).argmax())
        wanted, every_row, found = ours[row].tobytes(), theirs.tobytes(), -1
        while (found := every_row.find(wanted, found + 1)) >= 0:
            y, x = divmod(found, theirs.shape[1])
            if np.array_equal(theirs[y - row : y - row + ours.shape[0], x : x + ours.shape[1]], ours):
                return True
        return False
