"""Sets a small scene on either engine and runs one phase on it."""

import numpy as np

import ferment
from ferment.models.revolution.terms import FULL

LETTERS = ".RWN"
SIZE = 23, 21


def kinds(picture):
    return np.array([[LETTERS.index(letter) for letter in row] for row in picture.split()], np.uint8)


class Stage:
    """`fields` maps a field to its value, or to {(x, y): value}, in the picture's coordinates."""

    def __init__(self, engine, picture, fields=None, *, at=(8, 7), stress=0, size=SIZE, seed=1, **options):
        self.world = ferment.revolution(cells=np.zeros(size[::-1]), engine=engine, seed=seed, **options)
        self.simulation, cells = self.world._simulation, kinds(picture)
        self.region = (*at, *cells.shape[::-1])
        self.world.paint(*at, cells)
        for name, values in (fields or {}).items():
            if isinstance(values, dict):
                for (x, y), value in values.items():
                    self.world.paint(at[0] + x, at[1] + y, [[value]], field=name)
            else:
                self.world.paint(*at, np.full(cells.shape, values), field=name)
        self.simulation.writer.set_values(self.simulation.reader.values() | {"stress": int(stress * FULL)})

    def run(self, *phases):
        engine = self.simulation._engine
        engine.phases = ("survey", *phases, "commit")
        engine.acting_phases = tuple(phase for phase in phases if phase != "metrics")  # the GPU's
        for _ in engine.phases[:-1]:
            self.simulation.advance_phase()
        self.whole = self.simulation.reader.unfinished(self.simulation.grid)
        x, y, width, height = self.region
        self.after = {name: values[y : y + height, x : x + width] for name, values in self.whole.items()}
        return self

    @property
    def picture(self):
        assert np.count_nonzero(self.whole["kind"]) == np.count_nonzero(self.after["kind"]), "a cell left the picture"
        return " ".join("".join(LETTERS[kind] for kind in row) for row in self.after["kind"])

    def __getitem__(self, key):
        name, x, y = key
        return int(self.after[name][y, x])
