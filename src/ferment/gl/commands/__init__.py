"""How draws reach the GPU and results come back: the queue, replays, timing and reading.

A *draw* is a draw call, a dispatch or a clear. *Work* is counted in texels of an ordinary shader.
"""
