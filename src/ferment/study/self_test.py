"""The check that `ferment doctor` makes of a driver: small worlds that between them use every stepper."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any, NamedTuple

from ferment.gl.shaders import Shaders
from ferment.sources import Options, from_source
from ferment.study.verify import Difference, check_sample, sample_of, stepper_names

# By name: the SOURCE and its options. The rules are ones under which a soup stays lively.
SAMPLES: dict[str, tuple[str, dict[str, Any]]] = {
    "life": ("life", {}),
    "open life": ("life", {"topology": "open"}),
    "long range": ("life", {"rule": "R9,C0,M1,S20..170,B130..150,NM", "density": 0.45}),
    "weights": ("life", {"rule": "R1,C3,S3-8,B4-6,NW331231232,012"}),
    "rule table": ("life", {"rule": "WireWorld", "density": 0.75}),
    "revolution": ("revolution", {}),
    "model file": ("forest-fire", {}),
}


class SampleResult(NamedTuple):
    name: str
    steppers: list[str]
    difference: Difference | None


def self_test() -> Iterator[SampleResult]:
    """Check each sample against the reference."""
    shaders = Shaders()
    for name, (source, options) in SAMPLES.items():
        spec = from_source(source, Options.parse(options))
        with closing(sample_of(spec.model, spec.setup).build(shaders)) as world:
            steppers = stepper_names(world)
        yield SampleResult(name, steppers, next(filter(None, check_sample(spec.model, spec.setup, shaders)), None))
