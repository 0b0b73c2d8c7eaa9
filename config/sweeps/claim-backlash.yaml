# The third point is the same crackdown, but its victims recruit nobody.
version: 1
description: Force recruits for the other side
source: brittle
steps: 500
replicates: 100
seed: 1
paired: true
series: 5
points:
  - name: control
  - name: crackdown
    events: [{step: 200, set: {move_chance: 0.03}, note: The regime cracks down.}]
  - name: crackdown with no backlash
    events: [{step: 200, set: {move_chance: 0.03, spawn_chance: 0}, note: The regime cracks down unpunished.}]
