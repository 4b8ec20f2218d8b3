# The strongest opponent: the whole army fights for the points, with research, tactics and tanks.
id: expert
name: Expert
think: 0.5
workers: 0
supplyMargin: 0
rebuild: true
nodes: [{use: TakePoints, with: {share: 100%}, before: waves}]

build:
  - barracks
  - {type: drill, when: own.soldiers >= 6}
  - {type: depot, when: own.soldiers >= 10}
army:
  - {unit: rifles, weight: 2}
  - {unit: gunners, weight: 2}
  - {unit: rockets, weight: 1, when: enemy.vehicle >= 1}
  - {unit: tank, weight: 1}
saveUp: true
tactics: [focus]

defend: true
waves: false
strikes: [{size: 8, when: odds >= 2}]
retarget: 30
