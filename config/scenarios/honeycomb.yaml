version: 1
model: life
description: Each cell has six neighbours, and a soup settles into small spinning things.
size: 96x96
topology: torus
parameters:
  rule: B2/S34H
  density: 30%
