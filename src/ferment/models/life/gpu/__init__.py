"""Life on the GPU.

Cells are packed one bit each into *tiles* of 16 x 8, which are one texel. A *bit plane* is a texture of tiles, and a
*bit grid* is all the bit planes of a rectangle of cells: one for the live cells, and more for rules with more states.
Around each lies a *halo* of spare tiles, which is filled from beyond the edges before a step.

    engine.py     the engine of a torus, a plane or a twisted grid
    open_world/   the engine of an open world
    steppers/     the ways to advance a whole bit grid, and the choice among them
    sparse/       advances only the regions that can change, for both engines
"""
