"""The rows behind a widget's plots."""

from ferment.core.simulation.simulation import Simulation
from ferment.view.web.facts import Json

MAX_ROWS = 400


class History:
    """Keeps rows over the whole run, ever more thinly, and always the latest."""

    def __init__(self) -> None:
        self._rows: list[tuple[int, Json]] = []  # each with its generation
        self._spacing = 1  # the least between two rows, but for the latest

    def add(self, generation: int, values: Json) -> None:
        rows = self._rows
        while rows and (rows[-1][0] >= generation or rows[-1][1].keys() != values.keys()):
            rows.pop()
        if len(rows) > 1 and rows[-1][0] - rows[-2][0] < self._spacing:
            rows.pop()
        if len(rows) >= MAX_ROWS:
            self._spacing = 2 * (rows[-1][0] - rows[0][0]) // MAX_ROWS
            del rows[1::2]
        if not rows:
            self._spacing = 1
        rows.append((generation, values))

    def series(self, simulation: Simulation) -> Json:
        """Return the rows as `Plot.draw` takes them, in view/web/parts.js."""
        start = self._rows[0][0]
        steps = {event.step for event in simulation.script.applied(simulation.generation)[-MAX_ROWS:]}
        return {
            "start": str(start),
            "times": [generation - start for generation, _ in self._rows],
            "values": {name: [values[name] for _, values in self._rows] for name in self._rows[0][1]},
            "events": sorted(step - start for step in steps if step >= start),
        }
