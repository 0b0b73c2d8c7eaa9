# With no tension, stress dies away and fear stays at its full strength.
version: 1
description: Stress turns a slow burn into a wildfire
source: brittle
steps: 1200
replicates: 100
seed: 1
paired: true
series: 5
points:
  - name: control
  - name: no stress
    events: [{step: 200, set: {tension_gain: 0}, note: Casualties no longer raise stress.}]
