"""Runs the same soup in bgolly, on the grid where it is fastest.

That is an unbounded one, except in Larger than Life. There bgolly allocates and copies its whole grid whenever the
pattern nears an edge, which a soup does in every generation, so it is given the torus that Ferment has.
"""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np

from ferment.new_worlds import load
from ferment.study.bench.case import LARGER, BenchCase
from ferment.util.errors import FermentError
from ferment.util.paths import data_folder
from ferment.world import World

LEAST_COMPARED = 64  # cells a side


def has_golly() -> bool:
    return shutil.which("bgolly") is not None


class Golly:
    def __init__(self, start: World, case: BenchCase, folder: Path) -> None:
        self.name = f"bgolly {case.golly}"
        self._start = folder / "start.rle"
        self._end = folder / "end.rle"
        self._steps = case.steps
        self._halo = case.steps * case.reach
        self._on_torus = case.golly == LARGER
        self._is_whole = case.topology == "open" or case.source != "life"  # no cell of it reaches an edge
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
        if not self._on_torus:
            with load(self._start, topology="open") as unbounded:
                unbounded.save(self._start)

    def run(self, most_seconds: float | None = None) -> float:
        """Run bgolly, and return the seconds that the steps took by its own clock, which leaves out the files."""
        output = [] if self._end.exists() else ["-o", str(self._end)]
        command = [*self._command, *output, str(self._start)]
        try:
            done = subprocess.run(command, capture_output=True, text=True, timeout=most_seconds)
        except subprocess.TimeoutExpired:
            raise FermentError(f"bgolly was stopped after {most_seconds:g} seconds.") from None
        times = {int(n.replace(",", "")): float(t) for t, n in re.findall(r"(?m)^([\d.e+-]+) ([\d,]+)", done.stdout)}
        if done.returncode or not {0, self._steps} <= times.keys():
            raise FermentError(f"bgolly failed: {' '.join((done.stderr or done.stdout).split())[-200:]}")
        return times[self._steps] - times[0]

    def agrees(self, end: World) -> bool | None:
        """Return whether bgolly ended with the same cells, or None if the edges can have changed too many of ours."""
        if self._on_torus:
            end.save(path := self._end.with_name("ours.rle"))
            with load(path, topology="open") as ours:
                return self._agrees_whole(ours)
        if self._is_whole:
            return self._agrees_whole(end)
        return self._agrees_inside(end) if min(end.bounds.size) >= 2 * self._halo + LEAST_COMPARED else None

    def _agrees_whole(self, end: World) -> bool:
        """The patterns may lie anywhere, since bgolly's file has no position."""
        with load(self._end, topology="open") as theirs:
            return self._cells_as_text(end) == self._cells_as_text(theirs)

    def _cells_as_text(self, world: World) -> bytes:
        path = self._end.with_name("saved.rle")
        world.save(path)
        return re.sub(rb"(?m)^[#x].*|\s", b"", path.read_bytes())

    def _agrees_inside(self, end: World) -> bool:
        """Compare all the places that the edges cannot have reached."""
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
