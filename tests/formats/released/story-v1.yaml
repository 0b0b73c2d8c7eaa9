version: 1
model: revolution
size: 31x23
seed: 4
parameters: {white_density: 0.3, neutral_density: 0.1, cluster_density: 0.02, stress_rate: 0.05}
featured: [fear_factor, white_density]
events:
  - step: 10
    set: {move_chance: 10%}
    note: "Größe: the first."
  - step: 35
    set: {fear_factor: 0.5}
    fill: {at: [28, 2], size: 6x4, value: NEUTRAL}
    cells:
      - {at: [3, 4], picture: RRR RRR RRR}
      - {rle: B.B$3C!}
