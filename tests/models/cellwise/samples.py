"""Models for the tests, and ways to write them out."""

import shutil
from pathlib import Path

import numpy as np
from PIL import Image

from ferment.models.cellwise.files import read_model
from ferment.models.cellwise.twin import Twin
from ferment.new_worlds import new_world

WILDFIRE = Path(__file__).with_name("wildfire.glsl")
TWIN = WILDFIRE.with_suffix(".py")
STORMY = {"size": (67, 33), "seed": 5, "lightning": 0.01}
IDLE = "void update(inout Cell me) {}"


def write(folder, header, code=IDLE, twin=None, name="mine"):
    """The header starts on line 2."""
    path = folder / f"{name}.glsl"
    path.write_text(f"/* ferment\n{header}\n*/\n{code}\n", "utf-8")
    if twin:
        path.with_suffix(".py").write_text(f"import numpy as np\n{twin}\n")
    return path


def paired(path=WILDFIRE, **options):
    """A world that can run on either engine."""
    return new_world(read_model(path).with_twin(Twin(path.with_suffix(".py"))), **options)


def currents(folder):
    """Write the model that uses vectors, kernels, inputs and a brush, with its twin and its inputs."""
    rng = np.random.default_rng(1)
    (folder / "data").mkdir()
    Image.fromarray(rng.integers(0, 256, (5, 7, 3), np.uint8)).save(folder / "data/photo.png")
    np.save(folder / "data/table.npy", rng.random((19, 29)) + 0.1)
    shutil.copy(WILDFIRE.with_name("currents.py"), folder)
    return Path(shutil.copy(WILDFIRE.with_name("currents.glsl"), folder))
