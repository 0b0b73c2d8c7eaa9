# The settings of brittle. At step 200 the blocks begin to advance, and their victims recruit for the other side: the
# revolution comes at step 307. Without the event, or with spawn_chance 0 from then on, the regime stands at step 900.
# The sweep claim-backlash tries other seeds.
version: 1
model: revolution
description: A crackdown that recruits for the other side.
size: 128x128
seed: 6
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
featured: [move_chance, spawn_chance, white_share]
events:
  - step: 200
    set: {move_chance: 0.03}
    note: The regime cracks down. Its blocks now advance fifteen times as often.
