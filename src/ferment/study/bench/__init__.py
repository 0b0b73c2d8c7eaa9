"""The benchmark, `ferment bench`. docs/performance.md gives its method.

case      One row: a world, a number of steps, and what it is compared with (`cases.py`).
baseline  What it is compared with: bgolly, the numpy reference, or another case.
timer     Times one case again and again from the same start, and checks the results (`timer.py`, `patterns.py`).
round     One timing of every case. The cases take turns, so that a machine's drift falls on all alike.
"""
