# A pressing opponent, with a bunker at the way into its base.
id: hard
name: Hard
think: 1
workers: 6
supplyMargin: 0
build: [refinery, camp, factory, {type: bunker, at: choke}, camp, factory]
army:
  - {unit: rifle, weight: 3}
  - {unit: brawler, weight: 2}
  - {unit: tank, weight: 2}
waves: [{at: 4:00, size: 14}]
every: 100
growth: 3
retarget: 30
defend: true
