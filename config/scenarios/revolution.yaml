# The defaults. Crowds gather in rings around the blocks, and most blocks fall in the first few hundred
# steps. One or two grow into fortresses, and are then either eaten away or take over.
# With no seed, each start is another history.
version: 1
model: revolution
description: The open-ended default. Either side can win.
size: 128x128
topology: torus
