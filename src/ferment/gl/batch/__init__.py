"""Lets one engine step many worlds with the same draws. A world on its own is a batch of one.

atlas          How the worlds share each texture: in columns and rows (`atlas.py`).
slot           One world's part of a texture.
own uniforms   The parameters and random keys, of which each world has its own (`uniforms.py`).
batch engine   An engine whose textures are atlases (`engine.py`).
slot engine    What one world's Simulation has in place of an engine of its own (`slots.py`).
"""
