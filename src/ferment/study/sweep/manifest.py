"""manifest.json: which experiment a folder holds, and what made its results."""

import hashlib
import json
import platform
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from ferment.core.search_path import texts_in
from ferment.formats.documents.sweep import Sample
from ferment.study.digest import events_digest, inputs_digest
from ferment.study.sweep import worker
from ferment.study.sweep.fingerprint import fingerprint, fingerprint_of_uses
from ferment.study.sweep.measuring import BOOL, KINDS, MAX_COLUMNS, Measure, Measured, kind_of
from ferment.study.sweep.plan import SETTLED, SweepPlan
from ferment.util.errors import BadInput, FermentError, warn
from ferment.util.files import atomic_write
from ferment.util.text import read_file
from ferment.util.version import VERSION as FERMENT_VERSION

VERSION = 1  # of the whole folder
LIBRARIES = ("numpy", "moderngl", "distributed", "scipy", "matplotlib")
WAY_OUT = "Name another folder with --out, or undo the change."


def stored_model_text(path: Path) -> tuple[str, str]:
    """Return the name and text of the model in a manifest, or empty ones. `Manifest` reports a faulty file."""
    with suppress(FermentError, ValueError, KeyError, TypeError, RecursionError):
        experiment = json.loads(read_file(path))["experiment"]
        return str(experiment["model"]), str(experiment["text"])
    return "", ""


class Manifest:
    """On opening an existing one, refuses a plan that is not the same experiment."""

    def __init__(self, path: Path, plan: SweepPlan, engine: str, measure: Measure | None) -> None:
        self._path = path
        self._measure = measure
        earlier = self._read(plan) if path.exists() else {}
        versions = {"ferment": FERMENT_VERSION, "python": platform.python_version()}
        versions |= {name: metadata.version(name) for name in LIBRARIES}
        self._now = {"versions": versions, "shader_hash": worker.shaders().sources.digest, "engine": engine}
        self.content: dict[str, Any] = {
            "version": VERSION,
            "description": plan.file.description,
            "source": plan.file.source.text,
            "replicates": plan.file.replicates,
            "experiment": _experiment(plan, self._measure),
            "measured": earlier.get("measured", {}),
            "made_with": earlier.get("made_with", []),
        }
        if any(made["shader_hash"] != self._now["shader_hash"] for made in self.content["made_with"]):
            warn(f"{path.parent}: some runs here were made with other shaders. The manifest lists each set.")
        if plan.file.until_settled and any(_guessed_lifespans(made) for made in self.content["made_with"]):
            cause = "some runs here were made by Ferment 0.1, which could stop before a world had settled"
            warn(f"{path.parent}: {cause}. For lifespans that are all proved, run the sweep in a new folder.")

    def note(self, renderer: str) -> None:
        """Record what has made a run."""
        if (made := self._now | {"renderer": renderer}) not in self.content["made_with"]:
            self.content["made_with"].append(made)
            self.write()

    def note_columns(self, measured: Measured) -> None:
        """Record what kind of value each of the user's columns holds, which CSV cannot say."""
        known = self.content["measured"]
        kinds = {name: max(kind_of(value), known.get(name, BOOL), key=KINDS.index) for name, value in measured.items()}
        if len(known | kinds) > MAX_COLUMNS:
            raise FermentError(f"measure has returned more than {MAX_COLUMNS:,} different columns in all.")
        if known | kinds != known:
            known |= kinds
            self.write()

    def write(self) -> None:
        with atomic_write(self._path, text=True) as file:
            file.write(json.dumps(self.content, indent=2) + "\n")

    def _read(self, plan: SweepPlan) -> dict[str, Any]:
        try:
            earlier = json.loads(read_file(self._path))
            if earlier.get("version", 1) > VERSION:
                raise BadInput(
                    f"{self._path}: these results are of version {earlier['version']}, and this Ferment reads up to "
                    f"{VERSION}. Upgrade Ferment."
                )
            if plan.file.seed is None:
                plan.seed = int(earlier["experiment"]["seed"])
            old = earlier["experiment"]
            if plan.file.sample and old.get("sample") == _sample(plan.file.sample):
                plan.use_sampled_points(old["points"])
                if len(plan.cases) != plan.file.sample.points:
                    raise ValueError
            if change := _change(old, _experiment(plan, self._measure, with_marks="worlds" in old)):
                raise BadInput(f"{self._path.parent} holds another experiment: {change}. {WAY_OUT}")
            if earlier["replicates"] > plan.file.replicates:
                cause = f"it has {earlier['replicates']} replicates, and their number can only rise"
                raise BadInput(f"{self._path.parent} holds a larger experiment: {cause}. {WAY_OUT}")
            if not set(earlier.get("measured", {}).values()) <= set(KINDS):
                raise ValueError
            for made in earlier["made_with"]:
                made["shader_hash"], made["renderer"], made["versions"]["ferment"]
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise BadInput(
                f"{self._path}: this is not a sweep's manifest, or it is damaged. Name another folder."
            ) from None
        return earlier


def _guessed_lifespans(made_with: dict[str, Any]) -> bool:
    return str(made_with["versions"]["ferment"]).startswith("0.1.")


def _experiment(plan: SweepPlan, measure: Measure | None, *, with_marks: bool = True) -> dict[str, Any]:
    """Describe all that decides the results. A folder of Ferment 0.1 knows its events without their marks."""
    every = [case.settings for case in plan.cases]
    first = every[0]
    moving = [name for name in first if name in plan.varied or any(other[name] != first[name] for other in every)]
    events = [events_digest(case.events, with_marks=with_marks) for case in plan.cases]
    worlds = [(plan.starts[case.source], case.marked_rule) for case in plan.cases]
    if_used = {
        "paired": plan.file.paired,
        "starts": plan.has_sources and [plan.live_cells[case.source] for case in plan.cases],
        "events": any(events) and events,
        "tables": sorted({each.text for settings in every for each in texts_in(settings)}),
        "inputs": inputs_digest(*every),
        "measure": measure and fingerprint(measure),
        "measure_uses": measure and fingerprint_of_uses(measure),
        "until": SETTLED if plan.file.until_settled else plan.condition and str(plan.condition),
    }
    return {
        "model": plan.model.name,
        **({"text": plan.model.text} if plan.model.text else {}),
        "steps": plan.file.steps,
        "seed": plan.seed,
        "series": plan.file.series,
        "varied": plan.varied,
        **({"sample": _sample(plan.file.sample)} if plan.file.sample else {}),
        "settings": {name: value for name, value in first.items() if name not in moving},
        "points": [{name: settings[name] for name in moving} for settings in every],
        "start": plan.live_cells.get(plan.source),
        **{name: value for name, value in if_used.items() if value},
        "worlds": hashlib.sha256(repr(worlds).encode()).hexdigest()[:16],
    }


def _sample(sample: Sample) -> dict[str, Any]:
    ranges = {name: list(ends) for name, ends in sample.ranges.items()}
    return {"method": sample.method, "points": sample.points, "ranges": ranges}


def _change(old: dict[str, Any], new: dict[str, Any]) -> str:
    """Say how two experiments differ, if they do. A parameter that an older manifest lacks is no change."""
    in_words = {
        "text": "it was run under another text of the model",
        "tables": "it was run under another text of a rule table",
        "inputs": "an input of the model had other contents",
        "points": "its points differ",
        "sample": "its sample has another method, number of points or range",
        "start": "its source had other cells",
        "starts": "its points had other sources",
        "worlds": "its source had other marks, or its cells were read in another way",
        "events": "its events differ",
        "measure_uses": "its measure used other functions or values",
        "measure": "it was run with another measure" if "measure" in old else "it was run with no measure",
    }
    if "measure" in old and "measure" not in new:
        return "it was run from Python, with a measure"
    unused: dict[str, Any] = {
        "paired": False,
        "starts": None,
        "events": None,
        "tables": None,
        "measure": None,
        "until": None,
    }
    new = unused | new
    for name, value in (old | unused | old).items():
        if name == "settings":
            for setting, given in value.items():
                if given != new[name].get(setting):
                    return _difference(setting, given, new[name].get(setting))
        elif value != new.get(name):
            return in_words.get(name) or _difference(name, value, new.get(name))
    return ""


def _difference(name: str, old: Any, new: Any) -> str:
    return f"it has {name} {json.dumps(old)}, not {json.dumps(new)}"
