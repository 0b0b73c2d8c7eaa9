# The settings of brittle, with twice as many NEUTRAL as WHITE, whom two neighbours of either side can win over. They
# stay aside until step 200. Then they swell the crowd, and the revolution comes at step 297.
# If they stay aside, no RED is lost by then. With white_to_convert 5 they lean to RED, and the regime wins at step 790.
# The sweep claim-neutrals tries other seeds.
version: 1
model: revolution
description: A NEUTRAL majority takes sides, and tips the balance.
size: 128x128
seed: 2
parameters:
  cluster_density: 0.001
  move_chance: 0.002
  collapse_ring: 14
  rebuild_threshold: 8
  rebuild_chance: 0.2
  spawn_chance: 0.5
  red_to_convert: 2
  tension_gain: 500
  stress_rate: 0.02
  neutral_density: 0.15
  white_to_convert: 2
  convert_chance: 0
featured: [convert_chance, white_to_convert, red_to_convert, neutral_density]
events:
  - step: 200
    set: {convert_chance: 0.25}
    note: The bystanders begin to take sides.
