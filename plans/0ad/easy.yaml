# A small village that sends a few spearmen late and never defends itself.
id: easy
name: Easy
think: 3
workers: 15
gather: {food: 0.5, wood: 0.5}
supplyMargin: 3
house: house
build: [field, field, barracks]
army:
  - {unit: spearman, weight: 1}
waves:
  - {at: 720, size: 8}
every: 300
growth: 2
waveCap: 20
armyCap: 30
defend: false
