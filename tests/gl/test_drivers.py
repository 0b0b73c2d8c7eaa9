"""The parity checks again, on other shader back ends."""

import pytest

from tests.support import SOFTPIPE, STRICT_33, python, require_mesa

DRIVERS = {"softpipe": (SOFTPIPE, "softpipe"), "strict": (STRICT_33, "3.3 (Core Profile)")}


@pytest.mark.parametrize("driver", DRIVERS)
def test_the_subset_passes(driver):
    require_mesa()
    environment, sign = DRIVERS[driver]
    result = python("-m", "tests.gl.driver_subset", **environment)
    assert result.returncode == 0, result.stdout + result.stderr
    assert sign in result.stdout
