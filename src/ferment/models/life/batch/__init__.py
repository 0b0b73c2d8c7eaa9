"""Steps many small Life worlds of range 1 with the same draws, each under its own rule.

batch atlas  All the worlds, which stay on the GPU until their cells are asked for (`atlas.py`).
member       What an atlas keeps of a world besides its cells (`members.py`).
tile         24 x 16 cells of one world. Its *key* says which world, and where (`tiling.py`). An atlas is a sorted list
             of tiles, in numpy (`tiles.py`) or on the GPU (`store.py`).
part         What one fragment draws of a tile. A tile has one for each bit plane.
list         A texture whose texels are numbered. A *pool* lends them out (`lists.py`).
round        Some generations for which the list of tiles stays the same, at four to a draw (`rounds.py`).
readings     The population, hash and outline of each world in each generation (`readings.py`).
history      The hashes of all generations so far, in which the GPU looks for repeats (`history.py`).
"""
