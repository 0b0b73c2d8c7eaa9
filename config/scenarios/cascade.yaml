# The settings of brittle on six times the land. A larger crowd evens out the bursts of casualties that start a cascade,
# so tension_gain is doubled. Eighty blocks stand for 240 steps, and 60 steps later most are gone.
version: 1
model: revolution
description: Eighty blocks stand, and then fall together.
size: 352x288
seed: 2
parameters:
  cluster_density: 0.001
  move_chance: 0.002
  collapse_ring: 14
  rebuild_threshold: 8
  rebuild_chance: 0.2
  spawn_chance: 0.5
  red_to_convert: 5
  tension_gain: 1000
  stress_rate: 0.02
featured: [move_chance, tension_gain, stress_rate]
