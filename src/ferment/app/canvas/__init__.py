"""The middle of the window: the grid's picture, recordings of it, and what floats over it.

grid_view.py draws the cells with `ferment.view`. The rest draws with ImGui: the minimap, the *banner* at the top (an
outcome or a phase), notices at the foot, and captions. ../panels/overlay.py calls each of them.
"""
