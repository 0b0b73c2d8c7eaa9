"""Each built-in model in the real window: its speed, and the time from saving an edit to a frame that it has stepped.

Needs a display, such as: xvfb-run -s "-screen 0 1280x720x24" python benchmarks/model_files.py
"""

import os
import secrets
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from ferment.app.loop.application import Application
from ferment.models.cellwise.files import built_in_models, write_new_model
from ferment.sources import Options, from_source

EDITS = 5


def run_for(application, seconds):
    end = time.perf_counter() + seconds
    while time.perf_counter() < end:
        application.tick()


def reload_seconds(application, path):
    """The edit changes what every phase computes, so that the driver's cache cannot help."""
    session = application.session
    model = session.simulation.model
    first = model.fields[0].name
    text = built_in_models()[path.stem].read_text("utf-8")
    text = text.replace(
        "inout Cell me) {", f"inout Cell me) {{ if (generation == -{secrets.randbits(30)}) me.{first}++;"
    )
    began = time.perf_counter()
    path.write_text(text, "utf-8")
    while session.simulation.model == model:
        application.tick()
    generation = session.simulation.generation
    while session.simulation.generation == generation:
        application.tick()
    return time.perf_counter() - began


def main(folder):
    os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_STATE_HOME"] = str(folder)
    print("| Model | Grid | Generations a second, asked | Achieved | Seconds to reload |\n|---|---|---|---|---|")
    with closing(Application(from_source("life-cells", Options()))) as application:
        session = application.session
        for name, original in built_in_models().items():
            path = folder / original.name
            spec = from_source(name, Options())
            write_new_model(path, spec.model.text, spec.setup.parameters)
            session.starts.open(path)
            run_for(application, 4)
            achieved = session.pacer.achieved
            times = []
            for _ in range(EDITS):
                times.append(reload_seconds(application, path))
                run_for(application, 0.73)  # out of step with the looks at the file
            row = f"`{name}`", session.simulation.grid.size, session.pacer.rate, round(achieved)
            print("|", " | ".join(map(str, row)), f"| {statistics.median(times):.2f} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
