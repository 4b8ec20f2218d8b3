# A pressing opponent: it fills its supply, and goes for the base when it is far ahead.
id: hard
name: Hard
think: 1
workers: 0
supplyMargin: 0
build: [barracks]
army:
  - {unit: rifles, weight: 2}
  - {unit: gunners, weight: 2}
  - {unit: rockets, weight: 1, when: enemy.tank >= 1}
saveUp: true
waves: false
strikes: [{size: 8, when: odds >= 2}]
retarget: 30
defend: true
