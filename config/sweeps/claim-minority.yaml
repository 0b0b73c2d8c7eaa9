# Blocks that stand still provoke fewer casualties, so stress seldom runs away.
version: 1
description: A restrained minority holds on
source: brittle
steps: 1200
replicates: 100
seed: 1
paired: true
series: 5
points:
  - name: control
  - name: restraint
    events: [{step: 200, set: {move_chance: 0}, note: The blocks stop advancing.}]
