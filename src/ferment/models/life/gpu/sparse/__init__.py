"""Sparse stepping: only the regions that can change are stepped.

A *round* is some generations that are planned together. *Dirty regions* are the boxes in which cells have lately
changed. Grown by how far a change can spread in a round, they become *active regions*. Those are copied, each with a
halo, into the *staging atlas*, stepped there as one dense grid, and copied back to the *store* that they came from.
scheduler.py drives this for both kinds of store. A small round's *plan* is kept for later ones: see kept_plan.py.
"""
