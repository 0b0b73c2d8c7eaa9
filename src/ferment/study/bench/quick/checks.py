"""Checks a case against the reference, in far less time than the reference would take for the timed work."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ferment.study.bench.case import BenchCase, open_case
from ferment.study.bench.soup_check import soup_steps_rightly
from ferment.study.verify import TOLERANCE

SAMPLED_HALO = 128  # cells. At range 1 the checked call is then long enough for the stepper that the timed one gets
WHOLE_SIDE = 128
WHOLE_STEPS = 8
OPEN_STEPS = 240  # several rounds


def equals_reference(case: BenchCase, shaders: Path | None) -> bool:
    """A soup of Life is checked at its own size, in sampled regions. Other worlds are checked whole, when small."""
    if case.source == "life" and case.topology != "open" and not case.series:
        with open_case(case, shaders) as world:
            return soup_steps_rightly(world, case, min(case.steps, SAMPLED_HALO // case.reach), SAMPLED_HALO)
    if "size" in case.options:
        case = replace(case, options=case.options | {"size": min(case.size.width, WHOLE_SIDE)})
    found, expected = (_results(case, shaders, engine) for engine in ("gpu", "reference"))
    return all(_alike(found[name], values) for name, values in expected.items())


def _results(case: BenchCase, shaders: Path | None, engine: str) -> dict[str, NDArray[Any]]:
    with open_case(case, shaders, engine=engine) as world:
        steps = OPEN_STEPS if case.topology == "open" else WHOLE_STEPS
        series = world.run(steps, every=1 if case.series else steps)
        counts = {"counted population": series["population"]} if case.series else {}
        return {name: world.field(name) for name in world.fields} | counts | {"bounds": np.array(world.bounds)}


def _alike(found: NDArray[Any], expected: NDArray[Any]) -> bool:
    if found.shape != expected.shape or expected.dtype.kind != "f":
        return np.array_equal(found, expected)
    # The rounding of floats adds up over the steps.
    return np.allclose(found, expected, rtol=WHOLE_STEPS * TOLERANCE, atol=WHOLE_STEPS * TOLERANCE)
