# At step 200 the bystanders begin to take sides. RED wins one over with two neighbours, and WHITE with two, or five.
version: 1
description: A NEUTRAL majority tips the balance
source: bystanders
steps: 1000
replicates: 100
seed: 1
paired: true
series: 5
points:
  - name: they stay aside
    events: [{step: 200, set: {convert_chance: 0}, note: But nobody does.}]
  - name: they join either side alike
  - {name: they lean to RED, white_to_convert: 5}
