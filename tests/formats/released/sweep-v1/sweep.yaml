version: 1
description: Stopped half way.
source: revolution
size: 24x21
steps: 40
replicates: 3
seed: 1
set: {white_density: 0.2, cluster_density: 0.012, dominance: 0.5}
vary:
  fear_factor: [0, 4]
  spawn_chance: {from: 0, to: 100%, count: 2}
