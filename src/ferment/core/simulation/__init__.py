"""A running world, and the ways to read and change it.

An *edit* is a change between two generations. An *event* is one that a scenario makes at a given step. A *fault* is a
cell whose value its field does not allow.
"""
