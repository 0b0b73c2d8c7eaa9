"""Sizes, boxes, edges and topologies.

A *topology* names how a grid's edges are joined. A *seam* is a pair of joined edges. An open world has no edges, and
is kept in *pages*, which are squares of 128 cells. A *band* is some whole rows of a box.
"""
