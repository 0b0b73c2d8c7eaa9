"""The benchmark, `ferment bench`. docs/performance.md gives its method.

case      What one row runs, and what it is compared with (`case.py`).
row       What was measured for a case (`row.py`). `report.py` makes the block of text from the rows.
baseline  What a case is compared with: bgolly, the numpy reference, or another case.
round     One timing of a case and of its baseline. They take turns, so that a machine's drift falls on both alike.
load      A grid's side and a number of steps, which `sizing.py` grows until a timing is long enough.

quick/    The plain command, which sizes each row by time.
full/     `--full`, with fixed sizes, targets and first runs.
Both end with the rows of `batches.py`.
"""
