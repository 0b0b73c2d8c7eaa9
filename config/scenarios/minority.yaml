# Blocks that stay put provoke few, and without backlash their victims are not replaced. All 17 blocks stand after
# 3,000 steps, in which they strike down only 37 of 1,130 WHITE. With spawn_chance 0.75 the last RED falls at step 596.
version: 1
model: revolution
description: A small minority holds on for thousands of steps.
size: 128x128
seed: 1
parameters:
  move_chance: 0
  spawn_chance: 0
