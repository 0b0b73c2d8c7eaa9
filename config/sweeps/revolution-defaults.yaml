# What each of several single changes does to the outcome. docs/revolution.md has the table.
version: 1
description: The outcomes of Revolution's defaults, and of single changes to them
source: revolution
steps: 3000
replicates: 100
seed: 1
paired: true
points:
  - name: the defaults
  - {name: no fear, fear_factor: 0}
  - {name: more fear, max_fear: 24}
  - {name: no backlash, spawn_chance: 0}
  - {name: full backlash, spawn_chance: 1}
  - {name: no stress, tension_gain: 0}
  - {name: quicker stress, stress_rate: 0.01}
  - {name: no conversion, convert_chance: 0}
  - {name: no rebuilding, rebuild_chance: 0}
  - {name: restraint, move_chance: 0}
  - {name: restraint with no backlash, move_chance: 0, spawn_chance: 0}
  - {name: a thin crowd, white_density: 0.02}
  - {name: a thick crowd, white_density: 0.15}
  - {name: scattered RED, source: scattered}
  - {name: a small grid, size: 64x64}
  - {name: a large grid, size: 256x256}
