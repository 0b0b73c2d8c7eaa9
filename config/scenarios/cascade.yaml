version: 1
model: revolution
description: Hundreds of blocks stand, and then fall together.
size: 352x288
seed: 1
parameters:
  cluster_density: 0.001
  move_chance: 0.002
  collapse_ring: 14
  rebuild_threshold: 8
  rebuild_chance: 0.2
  spawn_chance: 0.5
  red_to_convert: 5
  tension_gain: 1500
  stress_rate: 0.02
featured: [move_chance, tension_gain, stress_rate]
