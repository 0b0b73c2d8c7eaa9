"""Draws a world, with or without a window, and writes pictures and videos.

Drawing has three stages, which renderer.py runs. The model colours the *samples* (sampler.py): a texture with one texel
for each *block* of 2^*level* cells a side. Effects work on those (effects.py), and shaders/view/present.frag paints the
screen. A *look* is every choice of colours and effects, and a *canvas* is an off-screen surface (picture.py).

recorder.py takes the pictures of a recording, film_files.py writes its file, and web/ makes a page of it.
"""
