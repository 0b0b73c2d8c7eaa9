version: 1
model: life
description: Live and dead cells obey the same law, and noise parts into continents.
size: 512x512
topology: torus
parameters:
  rule: B3678/S34678
  density: 50%
