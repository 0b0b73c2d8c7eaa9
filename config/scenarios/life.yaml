# Every key may be left out. With no seed, each start is a new soup.
version: 1
model: life
description: A random soup, which boils for thousands of generations.
size: 2048x2048
topology: torus
parameters:
  rule: B3/S23
  density: 37%
