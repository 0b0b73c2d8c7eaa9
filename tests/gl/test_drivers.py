"""The parity checks again, on other shader back ends."""

from pathlib import Path

import pytest

from tests.support import SOFTPIPE, STRICT_33, ZINK, python, require_mesa, unavailable

LAVAPIPE = ":".join(map(str, Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json")))
DRIVERS = {
    "optimised": ({"GALLIVM_PERF": None}, "llvmpipe"),  # as users have it
    "softpipe": (SOFTPIPE, "softpipe"),
    "strict": (STRICT_33, "3.3 (Core Profile)"),
    "zink": (ZINK | {"VK_ICD_FILENAMES": LAVAPIPE}, "zink"),  # through SPIR-V, and a queue that really runs behind
}


@pytest.mark.slow
@pytest.mark.parametrize("driver", DRIVERS)
def test_the_subset_passes(driver):
    require_mesa()
    if driver == "zink" and not LAVAPIPE:
        unavailable("Mesa's Vulkan drivers are not installed")
    environment, sign = DRIVERS[driver]
    result = python("-m", "tests.gl.driver_subset", **environment)
    assert result.returncode == 0, result.stdout + result.stderr
    assert sign in result.stdout
