"""Steps many small Life worlds of range 1 with one draw, each under its own rule.

batch atlas  One texture that holds all the worlds (`atlas.py`).
tile         32 x 32 cells of one world. An atlas is a list of tiles, with links to their neighbours (`tiles.py`).
member       What an atlas keeps of a world besides its cells (`members.py`).
round        One upload of the tiles, some generations of draws, and one download (`gpu.py`).
readings     The population, hash and outline of each world in each generation of a round (`readings.py`).
"""
