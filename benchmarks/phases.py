"""Where a step of Revolution spends its time, on each engine.

python benchmarks/phases.py [SIDE]
"""

import sys
import time
from collections import defaultdict
from statistics import median

import ferment
from ferment.core.simulation.simulation import Simulation
from ferment.world import simulation_of

START = 200
STEPS = 15


def time_a_step(simulation: Simulation, times: dict[str, list[float]]) -> None:
    start = simulation.generation
    while simulation.generation == start:
        began = time.perf_counter()
        phase = simulation.advance_phase()
        simulation.wait()
        times[phase].append(1000 * (time.perf_counter() - began))


def main(side: int = 1024) -> None:
    with ferment.revolution(size=side, seed=1) as world:
        world.step(START)
        gpu = simulation_of(world)
        reference = gpu.copy("reference")
        ours: dict[str, list[float]] = defaultdict(list)
        theirs: dict[str, list[float]] = defaultdict(list)
        for _ in range(STEPS):
            time_a_step(gpu, ours)
            time_a_step(reference, theirs)
    print("| Phase | Shaders | numpy |\n|---|---|---|")
    for phase in ours:
        print(f"| {phase} | {median(ours[phase]):.1f} ms | {median(theirs[phase]):.1f} ms |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
