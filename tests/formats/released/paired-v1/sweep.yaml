source: revolution
size: 24x21
steps: 12
replicates: 2
seed: 1
paired: true
set: {white_density: 0.2, cluster_density: 0.015}
points:
  - name: control
  - {name: no fear, events: [{step: 4, set: {fear_factor: 0}, fill: {at: [1, 1], size: 3x2, value: WHITE}}]}
  - {name: other cells, source: other.yaml, sight: 2}
