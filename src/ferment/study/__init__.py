"""Questions asked of whole runs, with no window.

batch/        Many worlds that step together.
bench/        The benchmark.
census/       The objects in a world of Life.
outputs/      The files that `ferment run` writes, and its checkpoints.
settling/     Whether a world repeats, and its lifespan.
sweep/        Experiments over many settings and seeds, and their reports.
digest.py     The checksums by which a checkpoint or a sweep's folder knows its run.
public.py     `ferment.identify` and `ferment.census`.
verify.py     The GPU against the reference. `sampling.py` does so for grids too large to compare whole.
self_test.py  The small worlds that `ferment doctor` verifies.
"""
