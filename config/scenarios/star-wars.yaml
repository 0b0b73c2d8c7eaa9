version: 1
model: life
description: Ships and guns swarm around walls that they build themselves.
size: 512x512
topology: torus
parameters:
  rule: 345/2/4
  density: 30%
