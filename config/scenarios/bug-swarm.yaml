version: 1
model: life
description: Cells look five places away, and the ships are as round as microbes.
size: 512x512
topology: torus
parameters:
  rule: "R5,C0,M1,S34..58,B34..45,NM"
  density: 45%
