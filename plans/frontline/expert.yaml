# The strongest opponent: tanks, tactics, and what beats the enemy's army.
id: expert
name: Expert
think: 0.5
workers: 0
supplyMargin: 0
rebuild: true

build:
  - {type: barracks, when: own.soldiers >= 3}
  - {type: depot, when: own.soldiers >= 6}
  - {type: drill, when: own.soldiers >= 11}
army:
  - {unit: rifles, weight: 1, when: own.gunners < 2}
  - {unit: gunners, weight: 4}
  - {unit: rockets, weight: 2, when: enemy.vehicle >= 1}
  - {unit: tank, weight: 3}
counter: 1
saveUp: true
tactics: true

defend: true
guard: {ratio: 2, odds: 1.2, radius: 6}
rally: 10%
waves: false
strikes: [{size: 6, when: odds >= 2.5}]
assemble: 15
retarget: 30
retreat: 0.8
