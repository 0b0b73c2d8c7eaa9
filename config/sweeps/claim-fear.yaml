# The crowd is as large as before. It only stops being afraid.
version: 1
description: Fear holds the regime up
source: brittle
steps: 300
replicates: 100
seed: 1
paired: true
series: 5
points:
  - name: control
  - name: no fear
    events: [{step: 200, set: {fear_factor: 0}, note: Fear ends.}]
