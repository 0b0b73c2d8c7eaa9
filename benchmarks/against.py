"""This tree's speed against another revision's, through the public interface, with the two taking turns.

python benchmarks/against.py REVISION [--host] [--only WORD]

With --host both run on Mesa's driver that draws nothing, so that only the host's cost is left. No card can be faster.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import numpy as np

ROOT = Path(__file__).parents[1]
ROUNDS = 7
ROUNDING = 1e-4  # by which amounts may differ. Cells that are states are compared by a checksum.
MAX_LACKING = 0.01  # the share of the lifespans that only one revision may know
MAJORITY = "R25,C0,M1,S1301..2601,B1301..2601,NM"
SOUPS = {"size": 16, "topology": "open", "density": 0.5, "seed": list(range(1000))}
# A macrocell file with 65,536 gliders along a diagonal, each in a page of its own.
SCATTERED = "[M2]\n.*$..*$***$\n" + "".join(f"{n} {n - 3} 0 0 {(n - 3) * (n > 9)}\n" for n in range(4, 26))
# The source, its options, the steps before the timed ones, those, and whether each is followed by `stats`.
# With a list of seeds it is a batch, which is made and identified. With no steps, its loading is timed.
WORK = {
    "Life 4096², 1,024 generations": ("life", {"size": 4096, "density": 0.37}, 0, 1024, False),
    "HighLife 4096², 1,024 generations": ("life", {"size": 4096, "density": 0.37, "rule": "B36/S23"}, 0, 1024, False),
    "Life 1024², 4,096 generations": ("life", {"size": 1024, "density": 0.37}, 0, 4096, False),
    "Life 128², 1,000 generations with statistics": ("life", {"size": 128}, 0, 1000, True),
    "Isotropic 2048², 256 generations": ("life", {"size": 2048, "rule": "B3/S2-i34q"}, 0, 256, False),
    "Generations 2048², 256 generations": ("life", {"size": 2048, "rule": "/2/3"}, 0, 256, False),
    "Range 5, 2048², 64 generations": ("life", {"size": 2048, "rule": "Bugs", "density": 0.5}, 0, 64, False),
    "Range 25, 2048², 32 generations": ("life", {"size": 2048, "rule": MAJORITY, "density": 0.5}, 0, 32, False),
    "WireWorld 1024², 64 generations": ("life", {"size": 1024, "rule": "WireWorld", "density": 0.75}, 0, 64, False),
    "An open 512² soup, 4,000 generations": ("life", {"size": 512, "topology": "open"}, 0, 4000, False),
    "A gun on a 4096² torus, 6,000 generations": ("gosper-gun", {"size": 4096, "topology": "torus"}, 0, 6000, False),
    "Loading a macrocell file of 65,536 pages": (SCATTERED, {}, 0, 0, False),
    "`identify` on 1,000 open soups of 16², 2,000 steps": ("life", SOUPS, 0, 2000, False),
    "Forest fire 256², 500 steps": ("forest-fire", {"size": 256}, 0, 500, False),
    "Lenia 512², 20 steps": ("lenia", {"size": 512}, 0, 20, False),
    "Revolution 1024², 10 steps from step 60": ("revolution", {"size": 1024}, 60, 10, False),
    "Revolution 128², 200 steps with statistics": ("revolution", {"size": 128}, 0, 200, True),
    "Revolution 128², the same from step 60": ("revolution", {"size": 128}, 60, 200, True),
}
MODELS = ("civil-violence", "falling-sand", "forest-fire", "gray-scott", "ising", "lenia", "life-cells", "schelling")
HOST_WORK = {
    "Life 2048², 65,536 generations": ("life", {"size": 2048}, 0, 65536, False),
    "Revolution 128², 1,000 steps": ("revolution", {"size": 128}, 0, 1000, False),
    **{f"`{model}` 256², 2,000 steps": (model, {"size": 256}, 0, 2000, False) for model in MODELS},
}
HOST_SETTINGS = {"GALLIUM_NOOP": "true", "FERMENT_LAUNCH": "fragment", "PYTHONWARNINGS": "ignore"}
WORKER = """
import json, os, sys, time, zlib
import ferment

for line in sys.stdin:
    start, source, options, before, steps, counts = json.loads(line)
    if "seed" in options:
        began = time.perf_counter()
        with ferment.batch(source, **options) as worlds:
            found = {key: column.tolist() for key, column in worlds.identify(steps).items()}
        seconds = time.perf_counter() - began
        # Early revisions guessed a lifespan and later ones prove it, so only one of two may know it.
        lifespans = [float("nan") if each is None else each for each in found.pop("lifespan")]
        print(json.dumps([seconds, zlib.crc32(repr(found).encode()), *lifespans]), flush=True)
        continue
    if not steps:
        with open(start + ".mc", "w") as file:
            file.write(source)
        began = time.perf_counter()
        with ferment.load(start + ".mc") as world:
            population = world.stats()["population"]
            print(json.dumps([time.perf_counter() - began, population, *world.bounds]), flush=True)
        continue
    try:
        ferment.load(source, **options | {"size": 64}).close()
    except ferment.FermentError:  # an old revision lacks this rule or model
        print("[]", flush=True)
        continue
    if before and not os.path.exists(start):
        with ferment.load(source, seed=1, **options) as world:
            world.step(before)
            world.save(start)
    with ferment.load(start) if before else ferment.load(source, seed=1, **options) as world:
        world.cells((0, 0, 1, 1))  # reading a cell waits for the GPU
        began = time.perf_counter()
        for count in [1] * steps if counts else [steps]:
            world.step(count)
            if counts:
                world.stats()
        world.cells((0, 0, 1, 1))
        seconds, cells = time.perf_counter() - began, world.cells()
        result = cells[::5, ::5].ravel().tolist() if cells.dtype.kind == "f" else [zlib.crc32(cells.tobytes())]
        print(json.dumps([seconds, *result]), flush=True)
"""


def start_worker(tree: Path, settings: dict[str, str]) -> subprocess.Popen[str]:
    environment = os.environ | settings | {"PYTHONPATH": str(tree / "src")}
    command = [sys.executable, "-P", "-c", WORKER]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment)


def ask(worker: subprocess.Popen[str], job: list[object]) -> list[float]:
    assert worker.stdin and worker.stdout
    print(json.dumps(job), file=worker.stdin, flush=True)
    return list(json.loads(worker.stdout.readline()))


def differ(results: np.ndarray) -> bool:
    """Whether the rows differ, which are the two revisions' by turns. NaN is a lifespan that is not known."""
    lacking = np.isnan(results)
    one_sided = lacking.any(axis=0) & ~lacking.all(axis=0)
    return bool(one_sided.mean() > MAX_LACKING or np.ptp(results[:, ~lacking.any(axis=0)], axis=0).max() > ROUNDING)


def main(revision: str, *, host: bool, only: str) -> None:
    with ExitStack() as stack:
        other = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        archive = subprocess.run(["git", "archive", revision], cwd=ROOT, capture_output=True, check=True).stdout
        subprocess.run(["tar", "-x", "-C", other], input=archive, check=True)
        workers = [stack.enter_context(start_worker(tree, HOST_SETTINGS if host else {})) for tree in (other, ROOT)]
        print(f"| Work | Seconds, {revision} | This tree | Ratio |\n|---|---|---|---|")
        for number, (name, work) in enumerate((HOST_WORK if host else WORK).items()):
            if only.lower() not in name.lower():
                continue
            job = [str(other / f"{number}.ferment"), *work]
            first = [ask(worker, job) for worker in workers]  # which compiles
            if not all(first):
                print(f"| {name} | cannot run it | | |", flush=True)
                continue
            rounds = [[ask(worker, job) for worker in workers] for _ in range(ROUNDS)]
            results = np.array([result for turns in rounds for _, *result in turns])
            if not host and differ(results):
                sys.exit(f"{name}: the results differ.")
            theirs, ours = (median(turns[side][0] for turns in rounds) for side in (0, 1))
            print(f"| {name} | {theirs:.3f} | {ours:.3f} | {theirs / ours:.2f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("revision")
    parser.add_argument("--host", action="store_true")
    parser.add_argument("--only", default="", metavar="WORD", help="Run only the rows whose names have this in them.")
    main(**vars(parser.parse_args()))
