# Blocks that stay put provoke nobody new, and without backlash their victims are not replaced.
# A few blocks outlast the first rush, and the run is still undecided after 3,000 steps.
version: 1
model: revolution
description: A small minority holds on indefinitely.
size: 128x128
seed: 1
parameters:
  move_chance: 0
  spawn_chance: 0
