# A steady village with one barracks.
id: normal
name: Normal
think: 2
workers: 30
gather: {food: 0.48, wood: 0.44, stone: 0.08}
supplyMargin: 5
house: house
build: [field, field, barracks, field]
army:
  - {unit: spearman, weight: 2}
  - {unit: slinger, weight: 1}
waves:
  - {at: 720, size: 20}
every: 240
growth: 4
defend: true
