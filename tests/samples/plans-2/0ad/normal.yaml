# A steady village with one barracks, whose soldiers do no work.
id: normal
name: Normal
think: 2
workers: 30
gather: {food: 48%, wood: 44%, stone: 8%}
supplyMargin: 5
house: house
farms: {type: field, within: 35}
dropSites: {types: storehouse, beyond: 40, gatherers: 4}
build: [barracks]
army:
  - {unit: spearman, weight: 2}
  - {unit: slinger, weight: 1}
waves:
  - {at: "12:00", size: 20}
every: 240
growth: 4
defend: true
