# Soldiers work until their wave is due, and the waves are large enough to take a civic centre.
id: hard
name: Hard
extends: normal
think: 1
workers: 45
gather: {food: 44%, wood: 48%, stone: 8%}
soldiersGather: [wood, stone]
supplyMargin: 10
builders: {house: 2, field: 2, storehouse: 2, barracks: 4}
saveUp: true
batch: 3
build:
  - {type: barracks, count: 2, when: own.workers >= 25}
waves:
  - {at: "14:00", size: 60}
every: 180
growth: 0
retarget: 90
