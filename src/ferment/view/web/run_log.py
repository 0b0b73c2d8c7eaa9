"""What a page knows of each picture of its film."""

from ferment.core.simulation.simulation import Simulation
from ferment.util.errors import printable
from ferment.view.palette import Look
from ferment.view.web import facts
from ferment.view.web.facts import Json

LASTING = ("about", "legend", "parameters", "plots")  # keys that an entry has only if they differ from before


class RunLog:
    """Has an entry for each picture: its generation and statistics, the notes since the last one, and any changes.

    Generations are text, as JavaScript would round large numbers. An entry with `plots` starts the plots afresh,
    which happens if the window's recorder sees a rewind or another model.
    """

    def __init__(self) -> None:
        self.entries: list[Json] = []  # a resumed recording puts the earlier ones here
        self._latest: Json = {}
        self._described: object = None  # all that the lasting facts depend on

    def add(self, simulation: Simulation, look: Look) -> None:
        stats = simulation.stats()
        generation = simulation.generation
        before = int(self.entries[-1]["generation"]) if self.entries else generation - 1
        entry: Json = {"generation": str(generation), "values": facts.plotted_values(simulation, stats)}
        entry |= self._changes(simulation, look)
        if generation < before:
            entry["plots"] = self._latest["plots"]
            before = generation - 1

        script = simulation.script
        events = script.applied(generation)[len(script.applied(before)) :]
        notes = [(event.step, event.words) for event in events if event.words]
        if simulation.model.outcomes.names and stats["outcome"] and stats["outcome_step"] > before:
            notes.append((stats["outcome_step"], simulation.model.outcomes.verdict(stats)))
        if notes:
            entry["notes"] = [[str(step), printable(words)] for step, words in sorted(notes, key=lambda note: note[0])]
        self.entries.append(entry)

    def _changes(self, simulation: Simulation, look: Look) -> Json:
        subject = simulation, simulation.model, simulation.parameters, simulation.setup.edges, look
        if subject == self._described:
            return {}
        self._described = subject
        self._latest = self._latest or {key: entry[key] for entry in self.entries for key in LASTING if key in entry}
        now = {
            "about": facts.about(simulation),
            "legend": facts.legend(simulation, look),
            "parameters": [
                {key: each[key] for key in ("label", "value", "featured")} for each in facts.parameters(simulation)
            ],
            "plots": facts.plots(simulation, look),
        }
        changes = {key: value for key, value in now.items() if value != self._latest.get(key)}
        self._latest = now
        return changes
