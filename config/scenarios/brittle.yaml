# Blocks seldom move, and stress is quick. All 153 RED stand for 400 steps. Then a few casualties raise stress, stress
# lifts fear everywhere, and the blocks fall together: the last RED is gone at step 482.
# Other seeds fall at other times, and some not at all. The sweeps claim-stress and claim-minority count them.
version: 1
model: revolution
description: A long calm, and then the regime falls all at once.
size: 128x128
seed: 3
parameters:
  cluster_density: 0.001
  move_chance: 0.002
  collapse_ring: 14
  rebuild_threshold: 8
  rebuild_chance: 0.2
  spawn_chance: 0.5
  red_to_convert: 5
  tension_gain: 500
  stress_rate: 0.02
featured: [fear_factor, stress_rate, tension_gain, spawn_chance, move_chance]
