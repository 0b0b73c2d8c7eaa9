version: 1
events:
  - {step: 14, set: {rule: B36/S23}, note: HighLife.}
  - {step: 18, fill: {size: 5x3, value: 1}, cells: {at: [1, 2], rle: bo$2bo$3o!}}
