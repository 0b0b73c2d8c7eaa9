# The default rules on 64 times the land. Most blocks fall, as ever, but among over a thousand some always
# grow into fortresses, and one is enough: size favours RED. The regime wins at step 1503.
version: 1
model: revolution
description: A continent, where a dozen fortresses outlast the uprising and take over.
size: 1024x1024
seed: 1
