# The settings of brittle, but blocks stand still and nothing raises stress before step 400. Then one corner of one
# block turns WHITE, the fight there raises stress, and all 99 RED are gone by step 442.
# tinderbox is the control, and the sweep claim-crack tries other seeds.
version: 1
model: revolution
description: One cell changes sides, and the whole regime falls.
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
  - step: 400
    cells: [{at: [63, 63], picture: W}]
    note: One corner of the block in the middle turns WHITE.
