version: 1
model: life
description: No cell lives for two generations, so nearly everything flies.
size: 512x512
topology: torus
parameters:
  rule: /2/3
  density: 10%
