import json

import pytest

from tests.support import cli


@pytest.mark.parametrize(
    ("arguments", "answer"),
    [
        ("block", ["still life", 1, 0, 0, 0]),
        ("pulsar", ["oscillator", 3, 0, 0, 0]),
        ("lwss --engine reference", ["spaceship", 4, 2, 0, 0]),
        ("glider --size 7x6", ["spaceship", 4, 1, 1, 0]),  # across the seams of a torus
        ("glider --size 9 --topology plane", ["still life", 1, 0, 0, 15]),  # it ends as a block in the corner
        ("diehard", ["dies", None, None, None, 130]),
        ("gun-and-eater", ["oscillator", 30, 0, 0, 51]),
        ("pentadecathlon --steps 15", ["oscillator", 15, 0, 0, 0]),
        ("pentadecathlon --steps 14", ["unsettled", None, None, None, None]),
        ("glider --rule AntiLife", ["spaceship", 4, 1, 1, 0]),
    ],
)
def test_answers(arguments, answer):
    printed = json.loads(cli("identify", *arguments.split(), "--json").out)
    assert list(printed) == ["kind", "period", "dx", "dy", "generation", "lifespan", "activity"]
    assert list(printed.values())[:5] == answer


def test_a_random_model_is_refused():
    assert cli("identify", "revolution").status == 2
