# The limit of the claim that claim-backlash makes: on the default settings, harder strikes do not backfire.
version: 1
description: A crackdown on the default settings
source: revolution
steps: 1500
replicates: 100
seed: 1
paired: true
series: 5
points:
  - name: control
  - {name: crackdown, reaction: 0, strike_cost: 20}
