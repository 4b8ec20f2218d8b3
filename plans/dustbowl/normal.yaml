# A steady opponent. It names no plant and no derrick: those are built because something needs them.
id: normal
name: Normal
think: 1.5
workers: 3
supplyMargin: 0
build: [refinery, camp, factory]
army:
  - {unit: rifle, weight: 3}
  - {unit: brawler, weight: 1}
  - {unit: tank, weight: 1}
armyCap: 16
waves: [{at: 4:30, size: 8}]
every: 110
growth: 1
waveCap: 12
retarget: 30
defend: true
