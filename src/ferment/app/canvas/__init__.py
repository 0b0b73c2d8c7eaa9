"""The middle of the window: the grid's picture, recordings of it, and what floats over it.

grid_view.py draws the cells with `ferment.view`. The rest draws with ImGui: the minimap, notices, captions, and under
the grid the *banner*, which tells the story. ../panels/overlay.py calls each of them.
"""
