# RED strikes at once and cheaply, and every victim recruits for the other side: WHITE multiplies, stress
# soars and the regime falls. Set spawn_chance to 0 and the same crackdown wins.
version: 1
model: revolution
description: A crackdown that backfires.
size: 128x128
seed: 1
parameters:
  reaction: 0
  strike_cost: 20
  white_share: 75%
  spawn_chance: 100%
