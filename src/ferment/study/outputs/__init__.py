"""The files that `ferment run` writes. `cli/run/plan.py` drives them, so that one failure costs no other file.

output      One file of a run: `--stats`, `--record` or `--out`. Each is a subclass of `Output`.
stop        A generation at which the run pauses for its outputs: every `--every`, and the last.
checkpoint  A snapshot that also says which run it is of, and how far each output has got (`checkpoint.py`).
in place    A run whose checkpoint is its SOURCE too.
"""
