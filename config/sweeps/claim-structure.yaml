# The same rules for both, and about as much RED: in blocks, or cell by cell.
version: 1
description: Power lies in structure, and not in numbers
steps: 200
replicates: 100
seed: 1
paired: true
series: 5
set:                    # those of brittle
  move_chance: 0.002
  collapse_ring: 14
  rebuild_threshold: 8
  rebuild_chance: 0.2
  spawn_chance: 0.5
  red_to_convert: 5
  tension_gain: 500
  stress_rate: 0.02
points:
  - {name: blocks, source: brittle}
  - {name: scattered, source: scattered}
