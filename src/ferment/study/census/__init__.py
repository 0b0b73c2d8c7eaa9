"""Splits a world of Life into its objects, and names them. It is all numpy.

shape      Some cells, cut to their bounding box (`shapes.py`).
orbit      The phases of a shape that repeats when it runs alone, and how far it moves in a period.
in reach   Within twice the rule's range. Cells further apart have no neighbour in common, so cannot interact.
group      Cells with no others in reach, so that they take their next step alone (`groups.py`).
component  A group that repeats: an orbit at a position. It may hold several objects, as a bi-block does.
unsettled  A group that does not repeat. It is joined to its neighbours, and run again (`joining.py`).
encounter  Two components coming in reach of each other, now or later. They may collide or pass (`encounters.py`).
object     A smallest part of a component that repeats alone (`separation.py`). Its name is its apgcode.
emitter    A gun or a puffer: it repeats, and has more components beside it each time (`growth.py`).

Start at `objects.py` for the census, and at `stability.py` for the proof that a world has settled. Work is counted in
cells stepped and not in seconds, so every machine gives the same answer.
"""
