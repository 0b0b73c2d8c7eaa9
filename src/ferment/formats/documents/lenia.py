"""Animals in the JSON of Bert Chan's Lenia, as cells and parameters for the built-in model of that name."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ferment.core.model.base import Model
from ferment.core.model.fields import Array
from ferment.models.cellwise.files import find_model
from ferment.util.errors import BadInput, BadSetting, at, printable, quoted, suggest, warn
from ferment.util.text import tidy

OPTION = "animal"
CORES = ("polynomial", "exponential", "step", "staircase")  # by `kn`, from 1
GROWTHS = ("polynomial", "gaussian", "step")  # by `gn`, from 1
KEYS = {"radius": "R", "pace": "T", "ideal": "m", "tolerance": "s"}  # in the file. All others come from "b"
MAX_RINGS = 6
MAX_SIDE = 4096
FULL = 255  # the state of a cell whose amount is 1
RUN = re.compile(r"([0-9]{0,9})(?:([p-y]?[A-X]|[.bo$])|(.))", re.DOTALL)


class Animal(NamedTuple):
    name: str
    values: dict[str, Any]  # of the model's parameters
    cells: Array


@dataclass(frozen=True)
class Animals:
    path: Path
    by_name: dict[str, dict[str, Any]]
    model: Model[Any]  # the built-in Lenia

    def pick(self, wanted: Any) -> Animal:
        """Return the animal of some name or code, or with none the first."""
        codes = {str(entry.get("code")).lower(): name for name, entry in reversed(self.by_name.items())}
        known = codes | {name.lower(): name for name in self.by_name}
        name = next(iter(self.by_name)) if wanted is None else known.get(str(wanted).strip().lower())
        if name is None:
            alike = [name for name in self.by_name if str(wanted).strip().lower() in name.lower()]
            near = f"Did you mean {quoted(alike[0])}?" if alike else suggest(wanted, self.by_name)
            cause = f"{self.path} has no animal {quoted(wanted)}. {near}"
            raise BadSetting(cause.rstrip(), OPTION)
        if wanted is None and len(self.by_name) > 1:
            first = f"this is the first of its {len(self.by_name):,} animals, {name}"
            warn(f'{self.path}: {first}. To pick another, set "{OPTION}" to its name or its code.')
        with at(f"{self.path}, {name}"):
            return Animal(name, _values(self.by_name[name]["params"]), _cells(self.by_name[name]["cells"]))


def holds_animals(data: bytes) -> bool:
    """By the keys of their "params", which no scenario has."""
    start = tidy(data[:65536], b"(?!)").lstrip()
    return start.startswith((b"[", b"{")) and bool(re.search(rb'[{,]\s*"params"\s*:[\s\[]*\{[^{}]*"[RTms]"\s*:', start))


def parse_animals(data: bytes, path: Path) -> Animals:
    try:
        found = json.loads(tidy(data, b"(?!)"))
    except json.JSONDecodeError as error:
        raise BadInput(
            f"{path}, line {error.lineno}: this is not whole JSON: {error.msg.lower().removesuffix(' starting at')}."
        ) from None
    except (ValueError, RecursionError):
        raise BadInput(f"{path}: this is not JSON.") from None
    by_name = {}
    seen: Counter[str] = Counter()
    for entry in found if isinstance(found, list) else [found]:
        if isinstance(entry, dict) and entry.keys() >= {"params", "cells"}:  # the others are headings
            name = " ".join(printable(str(entry.get("name") or entry.get("code") or path.stem)).split())
            seen[name] += 1
            by_name[name if seen[name] == 1 else f"{name} ({seen[name]})"] = entry
    if not by_name:
        raise BadInput(f'{path}: it has no animal of Lenia, which is an object with "params" and "cells".')
    return Animals(path, by_name, find_model("lenia", None))


def _values(params: Any) -> dict[str, Any]:
    if isinstance(params, list) and len(params) == 1:
        params = params[0]
    if not isinstance(params, dict):
        raise BadInput("it has several kernels or channels, and Ferment's Lenia has one of each.")
    if missing := [key for key in ("R", "T", "b", "m", "s") if key not in params]:
        raise BadInput(f'its "params" lack {quoted(missing[0])}.')
    if any(params.get(key, 1) != 1 for key in ("h", "r")):
        raise BadInput('its kernel is scaled by "h" or "r", as in multi-kernel Lenia, which Ferment does not run.')
    written = params["b"] if isinstance(params["b"], list) else str(params["b"]).split(",")
    if not 1 <= len(written) <= MAX_RINGS:
        raise BadInput(f'its "b" gives {len(written):,} rings. The model takes from 1 to {MAX_RINGS}.')
    if (steps := _number(params["T"], "T")) <= 0:
        raise BadInput(f'its "T" must be above 0, not {steps:g}.')
    return {
        "radius": _number(params["R"], "R"),
        "pace": 1 / steps,
        "ideal": _number(params["m"], "m"),
        "tolerance": _number(params["s"], "s"),
        "core": _numbered(params, "kn", CORES),
        "growth": _numbered(params, "gn", GROWTHS),
        "rings": len(written),
        **{f"peak{number}": _number(peak, "b") for number, peak in enumerate(written, 1)},
    }


def _number(value: Any, key: str) -> float:
    try:
        return float(Fraction(value) if isinstance(value, str) and "/" in value else value)
    except (ValueError, TypeError, ZeroDivisionError, OverflowError):
        raise BadInput(f'its "{key}" has {quoted(value)}, which is no number.') from None


def _numbered(params: dict[str, Any], key: str, names: tuple[str, ...]) -> str:
    number = params.get(key, 1)
    if number not in range(1, len(names) + 1):
        raise BadInput(f'its "{key}" must be from 1 to {len(names)}, not {quoted(number)}.')
    return names[int(number) - 1]


def _cells(written: Any) -> Array:
    """They are run-length encoded, with Golly's letters for 256 states."""
    if isinstance(written, list) and len(written) == 1:
        written = written[0]
    if not isinstance(written, str):
        raise BadInput('its "cells" must be one text. Ferment\'s Lenia has one channel.')
    if re.search("[%#@]", written):
        raise BadInput("it has more than two dimensions, and Ferment's grids have two.")
    body, end, _ = "".join(written.split()).partition("!")
    if not end:
        raise BadInput('its "cells" do not end with "!", so they may be cut short. Copy them again.')
    runs = []
    x = y = 0
    for count, letters, stray in (match.groups() for match in RUN.finditer(body)):
        if stray or (letters != "$" and _state(letters) > FULL):
            raise BadInput(f'row {y + 1} of its "cells" has {quoted(stray or letters)}, which is no state.')
        length = int(count or 1)
        if letters != "$":
            runs.append((x, y, length, _state(letters)))
        x, y = (0, y + length) if letters == "$" else (x + length, y)
        if max(x, y) > MAX_SIDE:
            raise BadInput(f'its "cells" pass the limit of {MAX_SIDE:,} a side.')
    width = max((x + length for x, _, length, _ in runs), default=0)
    cells = np.zeros((runs[-1][1] + 1 if runs else 1, max(1, width)), np.float32)
    for x, y, length, state in runs:
        cells[y, x : x + length] = state / FULL
    return cells


def _state(letters: str) -> int:
    if letters in ".bo":
        return FULL if letters == "o" else 0
    page = ord(letters[0]) - ord("o") if len(letters) == 2 else 0
    return 24 * page + ord(letters[-1]) - ord("A") + 1
