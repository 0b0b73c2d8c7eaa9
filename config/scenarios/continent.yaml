# The default rules on 64 times the land. Most blocks fall, as ever, but among over a thousand some always
# grow into fortresses, and one is enough: size favours RED.
version: 1
model: revolution
description: A continent, where dozens of fortresses rise and merge.
size: 1024x1024
seed: 1
