version: 1
model: revolution
description: Every key of version 1.
size: [40, 31]
topology: plane
seed: 7
start: random
parameters:
  white_density: 12%
  stress_rate: 1e-2
cells:
  - at: [3, 4]
    picture: |
      RRR.
      RRRW
      RRRN
  - {rle: 3A$3A$3A!}
  - {at: [30, 20], file: piece.rle}
