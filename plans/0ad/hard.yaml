# Many women, three barracks, and waves large enough to take a civic centre.
id: hard
name: Hard
think: 1
workers: 60
gather: {food: 0.45, wood: 0.45, stone: 0.1}
supplyMargin: 8
house: house
build: [field, field, field, field, barracks, field, field, barracks, barracks]
army:
  - {unit: spearman, weight: 1}
  - {unit: slinger, weight: 1}
waves:
  - {at: 900, size: 60}
every: 90
growth: 0
defend: true
