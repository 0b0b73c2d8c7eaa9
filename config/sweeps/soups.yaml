# How long do small soups live, and what do they leave? They are like Catagolue's. docs/exploring.md has the finding.
version: 1
description: The lifespans of 10,000 soups of 16×16
source: life
size: 16x16
topology: open
set: {density: 50%}
steps: 50000
until: settled
replicates: 10000
seed: 1
