# One cell differs between the first two points. The third has the crack, but only brittle's slower stress.
version: 1
description: One crack can cascade into collapse
steps: 600
replicates: 100
seed: 1
paired: true
series: 5
points:
  - {name: no crack, source: tinderbox}
  - {name: one crack, source: crack}
  - name: one crack under slower stress
    source: crack
    events: [{step: 400, set: {tension_gain: 500, stress_rate: 0.02}, note: Stress is as in brittle.}]
