# The fortress neither advances nor kills, and it is outnumbered four to one. But a WHITE at its wall sees
# so much RED that no crowd is ever large enough. Set fear_factor to 0 and watch it fall.
version: 1
model: revolution
description: One fortress paralyses a crowd by fear alone.
size: 64x64
seed: 1
start: random
parameters:
  white_density: 8%
  cluster_density: 0
  max_fear: 40
  move_chance: 0
  strike_cost: 255      # more than a RED can hold, so it never strikes
  counter_chance: 0
  collapse_ring: 17     # more than fit around a block
cells:
  - picture: |
      RRRRRRRRR
      RRRRRRRRR
      RRRRRRRRR
      RRRRRRRRR
      RRRRRRRRR
      RRRRRRRRR
      RRRRRRRRR
      RRRRRRRRR
      RRRRRRRRR
