"""Runs an experiment over many settings and seeds, keeps its rows in a folder, and writes a report.

point    One combination of settings in the sweep file. Once checked against its source, it is a *case* (`plan.py`).
sample   Points that are drawn from ranges, and not listed or crossed (`sampled_points.py`).
run      One world: a point and a replicate, which between them decide its seed.
job      What all the runs share. It is sent to each worker once (`worker.py`).
batch    Runs that go to a worker together, to share a batch atlas there (`batching.py`, `batched_runs.py`).
measure  The user's function, which adds columns at the end of each run (`measuring.py`).
folder   The results on disk, from which a sweep resumes (`folder.py`, `manifest.py`).

Start at `sweeper.py`. Only `cluster.py` imports Dask, and only `report/` imports matplotlib and Jinja.
"""
