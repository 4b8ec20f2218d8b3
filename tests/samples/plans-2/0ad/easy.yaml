# A small village that sends a few spearmen late and never defends itself.
id: easy
name: Easy
think: 3
workers: 15
gather: {food: 50%, wood: 45%, stone: 5%}
supplyMargin: 3
house: house
build: [field, field, barracks]
army:
  - {unit: spearman, weight: 1}
waves:
  - {at: "12:00", size: 8}
every: 300
growth: 2
waveCap: 20
armyCap: 30
defend: false
