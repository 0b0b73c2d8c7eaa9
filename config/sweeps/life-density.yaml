# Is 37% the best start, and do thin and thick soups collapse? docs/sweeps.md has the finding.
version: 1
description: Life's final density against its starting density
source: life
size: 256x256
steps: 10000
replicates: 24
seed: 1
vary:
  density: [1%, 2%, 3%, 4%, 5%, 7.5%, 10%, 12.5%, 15%, 20%, 25%, 30%, 37%, 45%, 50%, 55%, 60%, 62.5%, 65%, 67.5%, 70%,
            72.5%, 75%, 80%, 90%]
