# max_fear caps the allies that fear can make a WHITE want. spawn_chance is the backlash: the chance that an
# empty place beside a fallen WHITE brings forth a new cell.
version: 1
description: The chance of revolution over fear and backlash
source: revolution
size: 128x128
steps: 3000
replicates: 16
seed: 1
vary:
  max_fear: {from: 8, to: 24, count: 5}
  spawn_chance: {from: 0, to: 1, count: 5}
