# Every victim recruits as many as it can: WHITE grows from 1,130 to 1,652, and the revolution comes at step 124.
# With spawn_chance 0 the regime wins at step 779. The quick, cheap strikes only hasten the fall: blocks also trample,
# and with strike_cost 255, so that RED never strikes, it comes at step 157.
# For a regime that would have stood but for its crackdown, see crackdown.
version: 1
model: revolution
description: Every victim recruits, and the crowd swells.
size: 128x128
seed: 1
parameters:
  reaction: 0
  strike_cost: 20
  white_share: 75%
  spawn_chance: 100%
