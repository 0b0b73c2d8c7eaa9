"""Finds when a world has settled, and since when its population repeats.

settled   Its future is known: its cells repeat, or each of its components does and no two will ever collide.
lifespan  The generation from which its population repeats for good.
cycle     The first generation and the period of a repeat of all the cells, in place.
tracker   Is given each generation's population and hash, finds cycles, and tries for proofs (`lifespan.py`).
forecast  The result of a proof: the population in every later generation (`proof.py`).
detector  Runs a tracker on a copy, ahead of a run that is to stop once settled (`detector.py`).

A world is tracked in a batch atlas if it can be (`batched.py`, `identify_all.py`). Any other is stepped and read a
generation at a time (`repeats.py`, `identify.py`), with the same answers.

All that is Life's. A model file has settled only when its state repeats in place, and its lifespan is the first
generation of that cycle (`cycles.py`, `cycle_check.py`).
"""
