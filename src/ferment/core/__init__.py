"""What every model shares, with no OpenGL.

A *model* declares a kind of world, an *engine* holds one world's cells and advances them, and a *simulation* is a
running world. Each has a folder. A *world spec* says how to make one.
"""
