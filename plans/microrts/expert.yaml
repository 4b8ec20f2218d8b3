id: expert
name: Expert
think: 1
workers: 3
supplyMargin: 0
saveUp: true
build:
  - {type: Barracks, keep: 1, forward: -10%}
  - {type: Barracks, keep: 3, when: stock.minerals >= 7}
army:
  - {unit: Ranged, weight: 2}
  - {unit: Heavy, weight: 1, when: enemy.Light > 0}
  - {unit: Worker, weight: 1, when: [own.Worker < 5]}
waves: [{at: 10000, size: 1}]
every: 3600
growth: 0
defend: true
guard: {radius: 5, ratio: 2, linger: 1, militia: 2}
strikes: [{size: 1, when: own.soldiers >= 2}]
retarget: 30
