# The control for crack. Stress is as quick, but nothing sets it off: all 99 RED stand at step 600.
version: 1
model: revolution
description: The same world as crack, with no crack.
size: 128x128
seed: 1
start: random
parameters:
  cluster_density: 0.001
  move_chance: 0
  collapse_ring: 14
  rebuild_threshold: 8
  rebuild_chance: 0.2
  spawn_chance: 0.5
  red_to_convert: 5
  tension_gain: 0
  stress_rate: 0.02
featured: [tension_gain, stress_rate, move_chance]
cells:
  - {at: [63, 63], picture: RRR RRR RRR}
events:
  - step: 400
    set: {tension_gain: 1500, stress_rate: 0.15}
    note: From now on, any casualty raises stress at once.
