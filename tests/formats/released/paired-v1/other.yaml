model: revolution
start: random
cells: RRRR RRRR RRRR
