"""Seeds, steps, counts, saves and loads a huge grid, checks it, and reports the peak memory.

python benchmarks/scale.py [SIDE]
"""

import resource
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import ferment
from ferment.study.sampling import checksum, step_and_check


@contextmanager
def timed(name: str) -> Iterator[None]:
    began = time.perf_counter()
    yield
    print(f"{name}: {time.perf_counter() - began:.1f} s", flush=True)


def main(side: int = 65536) -> None:
    with ferment.life(size=side, density=1) as full:
        print(f"a full grid counts {full.stats()['population']:,}")
        assert full.stats()["population"] == side * side
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "huge.ferment"
        with timed("seed"):
            world = ferment.life(size=side, seed=1)
            world.cells((0, 0, 1, 1))  # waits for the GPU
        with timed("41 generations, with sampled regions on the reference"):
            assert step_and_check(world, 41, samples=60) is None
        with timed("count"):
            stats = world.stats()
        counted = sum(int((world.cells(band) > 0).sum()) for band in world.bounds.bands())
        assert stats["population"] == counted
        with timed("save"):
            world.save(path)
        saved = checksum(world)
        world.close()
        with timed(f"load {path.stat().st_size / 2**20:.0f} MiB"):
            world = ferment.load(path)
        assert (world.stats(), checksum(world)) == (stats, saved)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"peak memory: {peak / 2**30:.2f} GiB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
