"""What the window shows and what its controls do, apart from any widget. It can be tested without a display.

session.py makes the parts, and gives each the others that it needs. No part takes the whole `Session`.

A *notice* is a message over the grid, and replaces the last one on its *topic*. A *job* is long work that is done a
little in each frame. The *stride* is the number of generations in one step. To *fast-forward* is to run at full speed
to a chosen generation. An *outcome* is an ending that the model declares, and in an *extinction* all cells die.
"""
