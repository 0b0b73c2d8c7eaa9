version: 1
model: life
description: Sparks leave long trails, which burn out slowly.
size: 512x512
topology: torus
parameters:
  rule: 2/13/21
  density: 12%
